{# What each item of a new source stands for: its own label and its groups, or no label if it is unknown.
   In: lines, vocabulary, ignore_case, has_codes, ranges (rows of spelling, prefix, low, high; or none).
   Out: item, name (one text for all its spellings), label. #}
{% set fold = "lower" if ignore_case else "" %}
{% macro number(text) -%}
  coalesce(TRY_CAST(replace({{ text }}, ',', '.') AS DOUBLE), {{ days("TRY_CAST(" ~ text ~ " AS TIMESTAMP)") }})
{%- endmacro %}
WITH written AS (
  SELECT i.item, {{ "coalesce(r.spelling, i.item)" if ranges else "i.item::STRING" }} AS spelling
  FROM (SELECT DISTINCT item FROM {{ lines }}) i
  {% if ranges %}
  {% set value = number("substr(i.item, length(r.prefix) + 1)") %}
  LEFT JOIN {{ ranges }} r ON left(i.item, length(r.prefix)) = r.prefix
    AND {{ value }} >= {{ number("r.low") }} AND {{ value }} < {{ number("r.high") }}
  {% endif %}
),
{% if has_codes %}
{# A source holds codes, so here a code wins over another item's name. #}
codes AS (
  SELECT {{ fold }}(code::STRING) AS code, min(label::STRING) AS label
  FROM {{ vocabulary }} WHERE NOT is_group GROUP BY 1
),
named AS (
  SELECT w.item, coalesce(c.label, w.spelling) AS spelling
  FROM written w LEFT JOIN codes c ON c.code = {{ fold }}(w.spelling)
),
{% endif %}
meant AS (
  SELECT DISTINCT w.item, {{ fold }}(w.spelling) AS spelling, v.label, v.is_own
  FROM {{ "named" if has_codes else "written" }} w
  LEFT JOIN {{ vocabulary }} v ON {{ fold }}(v.spelling) = {{ fold }}(w.spelling)
)
SELECT item, coalesce(min(CASE WHEN is_own THEN label::STRING END) OVER (PARTITION BY item), spelling) AS name, label
FROM meant
WHERE label IS NOT NULL OR length({{ stripped("spelling") }}) > 0
