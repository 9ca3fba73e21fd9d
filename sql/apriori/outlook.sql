{# What is still to come after a level: the next level's candidates, and a floor on the itemsets.

   Each sibling lacks some of its parent's hits. If several lack so few that the parent could lose
   them all and stay frequent, every combination of them is frequent, with any of the implied items.

   In: level, parents, room (how many items may still be added). Out: candidates, certain itemsets. #}
{% from "apriori/_counting.sql" import min_count with context %}
WITH children AS (
  SELECT CASE WHEN c.is_open THEN c.parent ELSE c.key END AS family, {{ length_of("c.implied") }} AS implied,
         p.hits - c.hits AS lacks, p.hits - {{ min_count("c.grp") }} AS slack, c.key, c.is_open
  FROM {{ level }} c JOIN {{ parents }} p ON p.key = c.parent
  WHERE c.hits >= {{ min_count("c.grp") }}
),
families AS (
  SELECT count(*) AS siblings, least(count_if(lost <= slack) - 1 + min(implied), 200) AS choices
  FROM (SELECT *, sum(lacks) OVER (PARTITION BY family, is_open ORDER BY lacks, key) AS lost FROM children)
  GROUP BY family, is_open
)
SELECT coalesce(sum(siblings * (siblings - 1) / 2), 0),
       coalesce(sum(CASE WHEN choices <= {{ room }} THEN pow(2, choices) ELSE pow(choices / {{ room }}, {{ room }}) END), 0)
FROM families
