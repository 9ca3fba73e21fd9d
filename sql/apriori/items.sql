{# Number the items that may be frequent, the most frequent first. Each group has items of its own.
   In: tally. Out: the tally's columns, id, rank (from 0, within the group). #}
{% from "apriori/_search.sql" import min_count with context %}
SELECT *,
       (row_number() OVER (ORDER BY grp ASC, hits DESC, item ASC))::INTEGER AS id,
       (row_number() OVER (PARTITION BY grp ORDER BY hits DESC, item ASC) - 1)::INTEGER AS rank
FROM {{ tally }}
WHERE hits >= {{ min_count("grp") }}
