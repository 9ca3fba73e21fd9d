{# A row's features as evidence: a line for each number, value or word, with its log likelihood in
   each class of a block. Lines keep the SQL short, however many features there are. #}
{% from "bayes/_features.sql" import cells, point, real, words %}

{# Stands for the log of 0, so that the class with the fewest impossible values still wins. #}
{% set impossible = "-1e9" %}

{# The log of n's smoothed share of a total that is spread over so many different values. #}
{% macro log_share(n, total, different, alpha) -%}
  {% set a = real(alpha) %}
  CASE WHEN {{ total }} <= 0 THEN -ln(greatest({{ different }}, 1))
       WHEN {{ n }} + {{ a }} > 0 THEN ln(({{ n }} + {{ a }}) / ({{ total }} + {{ a }} * ({{ different }})))
       ELSE {{ impossible }} END
{%- endmacro %}

{# The log of a normal density, less the constant that all classes share. Given literals, it folds to two products. #}
{% macro log_normal(value, mean, variance) -%}
  {% set gap = "(%s - %s)" % (value, mean) -%}
  (-0.5e0 * ln({{ variance }}) - {{ gap }} * {{ gap }} * (0.5e0 / {{ variance }}))
{%- endmacro %}

{# The numbers that have a normal density, each joined with its lines of a table. #}
{% macro number_lines(rows, columns, terms, table) -%}
  {% set numbers = {} %}
  {% for index in terms.normals %}{% set _ = numbers.update({index: "f%d" % index}) %}{% endfor %}
  (SELECT * FROM {{ cells(rows, columns, numbers) }} v JOIN {{ table }} t USING (feature))
{%- endmacro %}

{# The text by which a category, a flag or the point of a grid is looked up. #}
{% macro value_of(index, terms) -%}
  {{ "f%d" % index if terms.kinds[index] == "category" else point(index, terms.grids.get(index)) ~ "::STRING" }}
{%- endmacro %}

{# Features that are looked up by value, each joined with its lines of a table. #}
{% macro value_lines(rows, columns, terms, table, indexes) -%}
  {% set values = {} %}
  {% for index in indexes %}{% set _ = values.update({index: value_of(index, terms)}) %}{% endfor %}
  (SELECT * FROM {{ cells(rows, columns, values) }} v JOIN {{ table }} t USING (feature, value))
{%- endmacro %}

{% macro words_of(rows, columns, index) -%}
  (SELECT {{ columns }}, {{ index }} AS feature, {{ explode(words("f" ~ index)) }} AS value FROM {{ rows }})
{%- endmacro %}

{# For rows to label: number, block, feature, word (of a text), l_0, l_1, ... What was never seen has no line. #}
{% macro evidence(rows, terms, with_numbers=true, with_categories=true) -%}
{% set union, slots, tables = joiner("UNION ALL"), terms.blocks.slots, terms.tables %}
(
  {% if terms.normals and with_numbers %}
  {{ union() }}
  SELECT number, block, feature, NULL::STRING AS word
    {% for slot in slots %}
    , peak_{{ slot }} - (value - mean_{{ slot }}) * (value - mean_{{ slot }}) * fall_{{ slot }} AS l_{{ slot }}
    {% endfor %}
  FROM {{ number_lines(rows, "number", terms, tables["normals"]) }}
  {% endif %}
  {% for table, indexes in [("values", with_categories and terms.categories), ("points", terms.grids)] if indexes %}
  {{ union() }}
  SELECT number, block, feature, NULL::STRING AS word{% for slot in slots %}, l_{{ slot }}{% endfor +%}
  FROM {{ value_lines(rows, "number", terms, tables[table], indexes) }}
  {% endfor %}
  {% for index in terms.texts %}
  {{ union() }}
  SELECT number, block, feature, value AS word{% for slot in slots %}, l_{{ slot }}{% endfor +%}
  FROM {{ words_of(rows, "number", index) }} w
  JOIN {{ tables["words"] }} t USING (feature, value)
  {% endfor %}
  {% if not union.used %}
  SELECT 0::BIGINT AS number, 0 AS block, 0 AS feature, NULL::STRING AS word
    {% for slot in slots %}, 0e0 AS l_{{ slot }}{% endfor +%}
  WHERE false
  {% endif %}
)
{%- endmacro %}
