{# The group with the most itemsets in a level. In: level, groups. Out: grp, segment, total. #}
SELECT g.grp, g.segment, g.total
FROM {{ groups }} g
JOIN (SELECT grp, count(*) AS itemsets FROM {{ level }} GROUP BY grp) l ON l.grp = g.grp
ORDER BY l.itemsets DESC, g.grp
LIMIT 1
