{# What is still to come after a level: the next level's candidates, and a floor on the itemsets.

   Each sibling lacks some of its parent's hits. If several lack so few that the parent could lose
   them all and stay frequent, every combination of them is frequent. In a taxonomy that is sure only
   of items at one depth, none of which is another's ancestor.

   In: level, kin, room (how many items may still be added). Out: candidates, certain (itemsets). #}
{% from "apriori/_search.sql" import min_count with context %}
WITH children AS (
  SELECT c.key, c.parent, {{ "coalesce(kin.depth, 0)" if kin else "0" }} AS depth,
         c.parent_hits - c.hits AS lacks, c.parent_hits - {{ min_count("c.grp") }} AS slack
  FROM {{ level }} c
  {% if kin %}
  LEFT JOIN (SELECT descendant, count(*) AS depth FROM {{ kin }} GROUP BY descendant) kin ON kin.descendant = c.item
  {% endif %}
  WHERE c.hits >= {{ min_count("c.grp") }}
),
by_depth AS (
  SELECT parent, count(*) AS siblings, least(count_if(lost <= slack) - 1, 200) AS choices
  FROM (SELECT *, sum(lacks) OVER (PARTITION BY parent, depth ORDER BY lacks ASC, key ASC) AS lost FROM children)
  GROUP BY parent, depth
),
families AS (
  SELECT sum(siblings)::DOUBLE AS siblings, max(choices)::DOUBLE AS choices FROM by_depth GROUP BY parent
)
SELECT coalesce(sum(siblings * (siblings - 1) / 2), 0) AS candidates,
       coalesce(sum(CASE WHEN choices <= {{ room }} THEN pow(2, choices)
                         ELSE pow(choices / {{ room }}, {{ room }}) END), 0) AS certain
FROM families
