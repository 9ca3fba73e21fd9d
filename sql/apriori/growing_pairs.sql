{# The frequent pairs that are to be joined with their siblings. In: level. Out: root, item. #}
{% from "apriori/_counting.sql" import min_count with context %}
SELECT {{ element("items", 1) }} AS root, item
FROM {{ level }}
WHERE is_open AND hits >= {{ min_count("grp") }}
