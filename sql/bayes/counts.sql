{# How often each value or word occurs in each class.
   In: counted (a feature's index: its training rows), kinds, grids. Out: feature, value, class, n. #}
{% from "bayes/_features.sql" import counted_value, words %}
SELECT * FROM (
{% for index, rows in counted.items() %}
  {% if kinds[index] == "text" %}
    {% set value = explode(words("f" ~ index)) %}
  {% else %}
    {% set value = counted_value(index, kinds[index], grids.get(index)) %}
  {% endif %}
  {{ "UNION ALL" if not loop.first }}
  SELECT {{ index }} AS feature, value, class, count(*) AS n
  FROM (SELECT class, {{ value }} AS value FROM {{ rows }})
  GROUP BY value, class
{% else %}
  SELECT 0 AS feature, NULL::STRING AS value, 0 AS class, 0::BIGINT AS n
{% endfor %}
)
WHERE value IS NOT NULL
