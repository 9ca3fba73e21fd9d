{# The frequent pairs that have a sibling to be joined with. In: pairs. #}
{% from "apriori/_search.sql" import min_count with context %}
SELECT * {{ without(["siblings"]) }}
FROM (SELECT *, count(*) OVER (PARTITION BY root) AS siblings FROM {{ pairs }} WHERE hits >= {{ min_count("grp") }})
WHERE siblings > 1
