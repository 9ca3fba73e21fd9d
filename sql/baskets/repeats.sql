{# Whether baskets have several rows, and whether items look like lists. In: source, keys, item.
   Out: the most rows of a basket, cells with a separator or a bracket, rows. #}
{% set is_list = matches(item | name ~ "::STRING", "(?s)\\s*[\\[{(].*|.*[,;|\\n].*") %}
SELECT max(n), sum(lists), sum(n)
FROM (
  SELECT count(*) AS n, count(CASE WHEN {{ is_list }} THEN 1 END) AS lists
  FROM {{ source }}
  WHERE true{% for key in keys %} AND {{ key | name }} IS NOT NULL{% endfor %}

  GROUP BY {{ keys | map("name") | join(", ") }}
)
