{# The results that do no worse than their group's k-th, found without names. In: scored, kth, tie. #}
SELECT r.*
FROM (SELECT *, {{ tie }} AS tie FROM {{ scored }}) r
LEFT JOIN {{ kth }} kth ON kth.grp = r.grp
WHERE kth.grp IS NULL OR r.score > kth.score OR (r.score = kth.score AND r.tie >= kth.tie)
