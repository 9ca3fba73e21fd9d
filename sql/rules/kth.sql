{# For each group with at least k results: the count and size of the k-th, most frequent and then
   shortest first. In: results, k. Out: grp, count, size. #}
SELECT grp, count, size
FROM (
  SELECT *, sum(n) OVER (PARTITION BY grp ORDER BY count DESC, size) AS through
  FROM (SELECT grp, count, size, count(*) AS n FROM {{ results }} GROUP BY grp, count, size)
)
WHERE through >= {{ k }} AND through - n < {{ k }}
