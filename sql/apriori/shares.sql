{# For each group: its frequent items, their hits, and the share of its lines that they hold. In: items, tally. #}
SELECT f.grp, f.items, f.hits::DOUBLE, f.hits / t.hits
FROM (SELECT grp, count(*) AS items, sum(hits) AS hits FROM {{ items }} GROUP BY grp) f
JOIN (SELECT grp, sum(hits) AS hits FROM {{ tally }} GROUP BY grp) t ON t.grp = f.grp
