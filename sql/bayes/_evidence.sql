{# A row's features as evidence: a line for each number, value or word, with its log likelihood in
   each class. Lines keep the SQL short, however many features and classes there are. #}
{% from "bayes/_features.sql" import counted_value, real, words %}

{# Stands for the log of 0, so that the class with the fewest impossible values still wins. #}
{% set impossible = "-1e9" %}

{% macro log_share(n, total, kinds, alpha) -%}
  {% set a = real(alpha) %}
  CASE WHEN {{ total }} <= 0 THEN -ln(greatest({{ kinds }}, 1))
       WHEN {{ n }} + {{ a }} > 0 THEN ln(({{ n }} + {{ a }}) / ({{ total }} + {{ a }} * ({{ kinds }})))
       ELSE {{ impossible }} END
{%- endmacro %}

{# Of `value`. The `centre` and `spread` of all classes stand in for a class that has no values. #}
{% macro log_normal(mean, variance, floor) -%}
  {% set gap = "(value - coalesce(%s, centre))" % mean %}
  {% set floored = "greatest(coalesce(%s, spread), spread * %s)" % (variance, real(floor)) %}
  -0.5e0 * (ln({{ floored }}) + {{ gap }} * {{ gap }} / {{ floored }})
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

{% macro number_lines(rows, columns, model) -%}
  {% set features = {} %}
  {% for index in model.normals %}{% set _ = features.update({index: "f%d" % index}) %}{% endfor %}
  {{ lines(rows, columns, features, model.tables.normals, false) }}
{%- endmacro %}

{% macro value_lines(rows, columns, model) -%}
  {% set features = {} %}
  {% for index in model.counted %}
    {% set _ = features.update({index: counted_value(index, model.kinds[index], model.grids.get(index))}) %}
  {% endfor %}
  {{ lines(rows, columns, features, model.tables["values"], true) }}
{%- endmacro %}

{% macro words_of(rows, columns, index) -%}
  (SELECT {{ columns }}, {{ explode(words("f" ~ index)) }} AS value FROM {{ rows }})
{%- endmacro %}

{# For rows to label: number, feature, word (of a text), l_0, l_1, ... What was never seen has no line. #}
{% macro evidence(rows, model, with_numbers) -%}
{% set union, classes = joiner("UNION ALL"), range(model.log_priors | length) %}
(
  {% if model.normals and with_numbers %}
  {{ union() }}
  SELECT number, feature, NULL::STRING AS word
    {% for c in classes %}, {{ log_normal("mean_%d" % c, "variance_%d" % c, model.floor) }} AS l_{{ c }}{% endfor %}
  FROM {{ number_lines(rows, "number", model) }}
  {% endif %}
  {% if model.counted %}
  {{ union() }}
  SELECT number, feature, NULL::STRING AS word{% for c in classes %}, l_{{ c }}{% endfor %}
  FROM {{ value_lines(rows, "number", model) }}
  {% endif %}
  {% for index in model.texts %}
  {{ union() }}
  SELECT number, feature, w.value AS word{% for c in classes %}, l_{{ c }}{% endfor %}
  FROM {{ words_of(rows, "number", index) }} w
  JOIN {{ model.tables.words }} t ON t.feature = {{ index }} AND t.value = w.value
  {% endfor %}
  {% if not union.used %}
  SELECT 0::BIGINT AS number, 0 AS feature, NULL::STRING AS word{% for c in classes %}, 0e0 AS l_{{ c }}{% endfor %} WHERE false
  {% endif %}
)
{%- endmacro %}
