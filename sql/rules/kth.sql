{# For each group with at least k results, where the k-th stands.
   In: scored, k, tie (what decides between equal scores: the highest first). Out: grp, score, tie. #}
SELECT grp, score, tie
FROM (
  SELECT *, sum(results) OVER (PARTITION BY grp ORDER BY score DESC, tie DESC) AS through
  FROM (SELECT grp, score, {{ tie }} AS tie, count(*) AS results FROM {{ scored }} GROUP BY ALL)
)
WHERE through >= {{ k }} AND through - results < {{ k }}
