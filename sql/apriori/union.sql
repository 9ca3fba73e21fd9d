{# The itemsets of some levels. In: levels. Out: key, grp, items, size, count. #}
{% from "apriori/_search.sql" import count_type with context %}
{% for level in levels %}
{{ "UNION ALL" if not loop.first }}
SELECT key, grp, items, {{ level.size }}::SMALLINT AS size, count FROM {{ level.rows }}
{% else %}
SELECT {{ hash64("0") }} AS key, 0 AS grp, {{ empty_list("INTEGER") }} AS items, 0 AS size, 0::{{ count_type }} AS count
WHERE false
{% endfor %}
