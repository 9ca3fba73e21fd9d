{# What is still to come after a level: the next level's candidates, and a floor on the itemsets.

   Each sibling lacks some of its parent's hits. If several lack so few that the parent could lose
   them all and stay frequent, every combination of them is frequent, with any of the implied items.
   In a taxonomy that is sure only of items at one depth, none of which is another's ancestor.

   In: level, parents, kin, room (how many items may still be added). Out: candidates, certain itemsets. #}
{% from "apriori/_counting.sql" import min_count with context %}
WITH children AS (
  SELECT CASE WHEN c.is_open THEN c.parent ELSE c.key END AS family,
         {{ "0" if kin else length_of("c.implied") }} AS implied, {{ "coalesce(kin.depth, 0)" if kin else "0" }} AS depth,
         p.hits - c.hits AS lacks, p.hits - {{ min_count("c.grp") }} AS slack, c.key, c.is_open
  FROM {{ level }} c JOIN {{ parents }} p ON p.key = c.parent
  {% if kin %}
  LEFT JOIN {{ kin }} kin ON kin.item = c.item
  {% endif %}
  WHERE c.hits >= {{ min_count("c.grp") }}
),
families AS (
  SELECT sum(siblings) AS siblings, max(choices) AS choices
  FROM (
    SELECT family, is_open, count(*) AS siblings, least(count_if(lost <= slack) - 1 + min(implied), 200) AS choices
    FROM (SELECT *, sum(lacks) OVER (PARTITION BY family, is_open, depth ORDER BY lacks, key) AS lost FROM children)
    GROUP BY family, is_open, depth
  )
  GROUP BY family, is_open
)
SELECT coalesce(sum(siblings * (siblings - 1) / 2), 0),
       coalesce(sum(CASE WHEN choices <= {{ room }} THEN pow(2, choices) ELSE pow(choices / {{ room }}, {{ room }}) END), 0)
FROM families
