{# The log likelihoods that scores are made of. #}
{% from "bayes/_features.sql" import counted_value, real, words %}

{# Stands for the log of 0, so that the class with the fewest impossible values still wins. #}
{% set impossible = "-1e9" %}

{% macro log_share(n, total, kinds, alpha) -%}
  {% set a = real(alpha) %}
  CASE WHEN {{ total }} <= 0 THEN -ln(greatest({{ kinds }}, 1))
       WHEN {{ n }} + {{ a }} > 0 THEN ln(({{ n }} + {{ a }}) / ({{ total }} + {{ a }} * ({{ kinds }})))
       ELSE {{ impossible }} END
{%- endmacro %}

{% macro log_normal(x, mean, variance) -%}
  (-0.5e0 * (ln({{ variance }}) + ({{ x }} - {{ mean }}) * ({{ x }} - {{ mean }}) / {{ variance }}))
{%- endmacro %}

{# The same, for constants. A missing value is skipped. #}
{% macro normal_term(x, normal, c) -%}
  {% set gap = "(%s - %s)" % (x, real(normal.means[c])) %}
  coalesce({{ real(normal.log_peaks[c]) }} - {{ gap }} * {{ gap }} * {{ real(0.5 / normal.variances[c]) }}, 0)
{%- endmacro %}

{# Give each row the likelihoods of its counted values, as t0, t1, ... #}
{% macro looked_up(model) -%}
  {% for index, table in model.tables.items() %}
  LEFT JOIN {{ table }} t{{ index }} ON t{{ index }}.value = {{ counted_value(index, model.kinds[index], model.grids.get(index)) }}
  {% endfor %}
{%- endmacro %}

{% macro words_of(rows, index, columns) -%}
  (SELECT {{ columns }}, {{ explode(words("f" ~ index)) }} AS value FROM {{ rows }})
{%- endmacro %}

{# The class with the highest of s0, s1, ..., which `best` holds. A tie goes to the first. #}
{% macro winner(classes) -%}
  CASE {% for c in range(classes) %}WHEN s{{ c }} >= best - 1e-9 - abs(best) * 1e-14 THEN {{ c }} {% endfor %}END
{%- endmacro %}

{% macro highest(classes) %}greatest({% for c in range(classes) %}s{{ c }}{{ ", " if not loop.last }}{% endfor %}){% endmacro %}
