{# The itemsets of some levels. In: sizes (level: size). Out: key, grp, items, size, count. #}
{% from "apriori/_counting.sql" import count_type with context %}
{% for level, size in sizes.items() %}
{{ "UNION ALL" if not loop.first }}
SELECT key, grp, items, {{ size }}::SMALLINT AS size, count::{{ count_type }} AS count FROM {{ level }}
{% else %}
SELECT {{ hash64("0") }} AS key, 0 AS grp, {{ empty_list("INTEGER") }} AS items, 0 AS size, 0::{{ count_type }} AS count WHERE false
{% endfor %}
