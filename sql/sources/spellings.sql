{# How the values of text columns are spelt. In: source, columns.
   Out: the column's index, spelling, rows, distinct values, whether any has a clock time, an example,
   whether any has spaces around it. #}
{% from "sources/_spelling.sql" import is_out_of_range, missing, spellings %}
WITH distinct_values AS (
  {% if columns | length > 30 %}
  {# Planning an aggregate for each of so many columns would cost more than it saves. #}
  SELECT place, value, count(*) AS n
  FROM (SELECT {{ explode_numbered(list(columns | map("name")), "place", "value") }} FROM {{ source }})
  GROUP BY place, value
  {% else %}
  {% for column in columns %}
  {{ "UNION ALL" if not loop.first }}
  SELECT {{ loop.index0 }} AS place, {{ column | name }}::STRING AS value, count(*) AS n
  FROM {{ source }} GROUP BY {{ column | name }}
  {% endfor %}
  {% endif %}
)
SELECT place, spelling, sum(n), count(*), bool_or(contains(value, ':')), min(value), bool_or(is_padded)
FROM (
  SELECT *, CASE
    WHEN coalesce(value, '') = '' THEN 'blank'
    WHEN lower(value) IN {{ missing }} THEN 'missing'
    WHEN {{ is_out_of_range("value", "TRY_CAST(replace(value, ',', '.') AS DOUBLE)") }} THEN 'out_of_range'
    {% for spelling, pattern in spellings.items() %}
    WHEN {{ matches("value", pattern) }} THEN '{{ spelling }}'
    {% endfor %}
    ELSE 'word' END AS spelling
  FROM (
    SELECT place, bare AS value, n, bare <> value::STRING AS is_padded
    FROM (SELECT *, {{ stripped("value::STRING") }} AS bare FROM distinct_values)
  )
)
GROUP BY place, spelling
