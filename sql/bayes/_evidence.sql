{# A row's features as evidence: a line for each number, value or word, with its log likelihood in
   each class. Lines keep the SQL short, however many features and classes there are. #}
{% from "bayes/_features.sql" import counted_value, real, words %}
{% from "bayes/_normal.sql" import log_normal_of_line %}

{# Stands for the log of 0, so that the class with the fewest impossible values still wins. #}
{% set impossible = "-1e9" %}

{# The log of n's smoothed share of a total that is spread over so many different values. #}
{% macro log_share(n, total, different, alpha) -%}
  {% set a = real(alpha) %}
  CASE WHEN {{ total }} <= 0 THEN -ln(greatest({{ different }}, 1))
       WHEN {{ n }} + {{ a }} > 0 THEN ln(({{ n }} + {{ a }}) / ({{ total }} + {{ a }} * ({{ different }})))
       ELSE {{ impossible }} END
{%- endmacro %}

{# The lines of some features (index: expression), joined with their table. Missing values have none. #}
{% macro lines(rows, columns, features, table, by_value) -%}
(
  SELECT v.*, t.* {{ without(["feature", "value"] if by_value else ["feature"]) }}
  FROM (
    SELECT {{ columns }}, {{ element(list(features), "place + 1") }} AS feature, value
    FROM (
      SELECT {{ columns }}, {{ explode_numbered("cells", "place", "value") }}
      FROM (SELECT {{ columns }}, {{ list(features.values()) }} AS cells FROM {{ rows }})
    )
    WHERE value IS NOT NULL
  ) v
  JOIN {{ table }} t ON t.feature = v.feature{{ " AND t.value = v.value" if by_value }}
)
{%- endmacro %}

{% macro number_lines(rows, columns, terms) -%}
  {% set features = {} %}
  {% for index in terms.normals %}
    {% set _ = features.update({index: "f%d" % index}) %}
  {% endfor %}
  {{ lines(rows, columns, features, terms.tables["normals"], by_value=false) }}
{%- endmacro %}

{% macro value_lines(rows, columns, terms) -%}
  {% set features = {} %}
  {% for index in terms.counted %}
    {% set _ = features.update({index: counted_value(index, terms.kinds[index], terms.grids.get(index))}) %}
  {% endfor %}
  {{ lines(rows, columns, features, terms.tables["values"], by_value=true) }}
{%- endmacro %}

{% macro words_of(rows, columns, index) -%}
  (SELECT {{ columns }}, {{ explode(words("f" ~ index)) }} AS value FROM {{ rows }})
{%- endmacro %}

{# For rows to label: number, feature, word (of a text), l_0, l_1, ... What was never seen has no line. #}
{% macro evidence(rows, terms, with_numbers) -%}
{% set union = joiner("UNION ALL") %}
(
  {% if terms.normals and with_numbers %}
  {{ union() }}
  SELECT number, feature, NULL::STRING AS word
    {% for c in terms.classes %}
    , {{ log_normal_of_line("mean_%d" % c, "variance_%d" % c, terms) }} AS l_{{ c }}
    {% endfor %}
  FROM {{ number_lines(rows, "number", terms) }}
  {% endif %}
  {% if terms.counted %}
  {{ union() }}
  SELECT number, feature, NULL::STRING AS word{% for c in terms.classes %}, l_{{ c }}{% endfor +%}
  FROM {{ value_lines(rows, "number", terms) }}
  {% endif %}
  {% for index in terms.texts %}
  {{ union() }}
  SELECT number, feature, w.value AS word{% for c in terms.classes %}, l_{{ c }}{% endfor +%}
  FROM {{ words_of(rows, "number", index) }} w
  JOIN {{ terms.tables["words"] }} t ON t.feature = {{ index }} AND t.value = w.value
  {% endfor %}
  {% if not union.used %}
  SELECT 0::BIGINT AS number, 0 AS feature, NULL::STRING AS word
    {% for c in terms.classes %}, 0e0 AS l_{{ c }}{% endfor +%}
  WHERE false
  {% endif %}
)
{%- endmacro %}
