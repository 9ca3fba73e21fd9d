{# Number the items that may be frequent, rarest first. Each group has items of its own.
   In: tally. Out: id, grp, item, label, hits. #}
{% from "apriori/_counting.sql" import min_count with context %}
SELECT (row_number() OVER (ORDER BY grp, hits, item))::INTEGER AS id, grp, item, label, hits
FROM {{ tally }}
WHERE hits >= {{ min_count("grp") }}
