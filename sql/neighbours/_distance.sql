{# Distances in SQL, between rows that have f0, f1, ... Import it with context.
   In: features (each with kind, scale, origin, width), metric, has_boxes. #}
{% from "classify/_sums.sql" import added %}

{% macro double(value) %}{{ "%.17e" % value }}{% endmacro %}
{% macro scaled(value, feature) -%}
  ({{ value }}{{ " * " ~ double(feature.scale) if feature.scale != 1 }})
{%- endmacro %}

{# One distance, from those along each feature. #}
{% macro gathered(parts) -%}
  {% if parts | length == 1 %}{{ parts[0] }}
  {%- elif metric == "chebyshev" %}greatest({{ parts | join(", ") }})
  {%- elif metric == "manhattan" %}{{ added(parts) }}
  {%- else %}
    {% set squares = [] %}
    {% for part in parts %}{% set _ = squares.append(part ~ " * " ~ part) %}{% endfor %}
    sqrt({{ added(squares) }})
  {%- endif %}
{%- endmacro %}

{# With `exactly`, vectors are measured as DOUBLE, whatever they are stored as. #}
{% macro vector(row, index, exactly) -%}
  {% set column = row ~ ".f" ~ index %}
  {{- as_vector(column, "DOUBLE", features[index].width) if exactly else column -}}
{%- endmacro %}

{% macro product(a, b, exactly) -%}
  {% set terms = [] %}
  {% for feature in features %}
    {% set x, y = a ~ ".f" ~ loop.index0, b ~ ".f" ~ loop.index0 %}
    {% if feature.kind == "category" %}
      {% set term = "(" ~ x ~ " = " ~ y ~ ")::INTEGER * 5e-1" %}
    {% elif feature.kind == "vector" %}
      {% set term = inner_product(vector(a, loop.index0, exactly), vector(b, loop.index0, exactly)) %}
      {% set term = scaled(scaled(term ~ "::DOUBLE", feature), feature) %}
    {% else %}
      {% set origin = " - (" ~ double(feature.origin) ~ "))" %}
      {% set term = scaled("(" ~ x ~ origin, feature) ~ " * " ~ scaled("(" ~ y ~ origin, feature) %}
    {% endif %}
    {% set _ = terms.append(term) %}
  {% endfor %}
  {{- added(terms) -}}
{%- endmacro %}

{# For the cosine, the rows also have their `length`. A zero vector is at right angles to all others. #}
{% macro distance(a, b, exactly=false) -%}
  {% if metric == "cosine" %}
  CASE WHEN {{ a }}.length > 0 AND {{ b }}.length > 0
       THEN greatest(1 - {{ product(a, b, exactly) }} / {{ a }}.length / {{ b }}.length, 0)
       ELSE sign({{ a }}.length + {{ b }}.length) END
  {%- else %}
    {% set parts = [] %}
    {% for feature in features %}
      {% set x, y = a ~ ".f" ~ loop.index0, b ~ ".f" ~ loop.index0 %}
      {% if feature.kind == "category" %}
        {% set part = "(" ~ x ~ " <> " ~ y ~ ")::INTEGER" %}
      {% elif feature.kind == "vector" %}
        {% set part = vector_distance(vector(a, loop.index0, exactly), vector(b, loop.index0, exactly), metric) %}
        {% set part = scaled(part ~ "::DOUBLE", feature) %}
      {% else %}
        {% set part = scaled("abs(" ~ x ~ " - " ~ y ~ ")", feature) %}
      {% endif %}
      {% set _ = parts.append(part) %}
    {% endfor %}
    {{- gathered(parts) -}}
  {% endif %}
{%- endmacro %}

{# A distance that keeps the triangle inequality: for the cosine, that between the unit vectors. #}
{% macro span(a, b) -%}
  {{ "sqrt(2 * " ~ distance(a, b) ~ ")" if metric == "cosine" else distance(a, b) }}
{%- endmacro %}

{# From a query to the nearest place in a cell's box, or to the centre of its ball. #}
{% macro to_cell(cell, query) -%}
  {% if has_boxes %}
    {% set parts = [] %}
    {% for feature in features %}
      {% set x, low, high = query ~ ".f" ~ loop.index0, cell ~ ".low" ~ loop.index0, cell ~ ".high" ~ loop.index0 %}
      {% if feature.kind == "category" %}
        {% set _ = parts.append("(" ~ x ~ " NOT BETWEEN " ~ low ~ " AND " ~ high ~ ")::INTEGER") %}
      {% else %}
        {% set _ = parts.append(scaled("greatest(%s - %s, %s - %s, 0e0)" % (low, x, x, high), feature)) %}
      {% endif %}
    {% endfor %}
    {{- gathered(parts) -}}
  {% else %}
    {{- span(cell, query) -}}
  {% endif %}
{%- endmacro %}
