{# The results that do no worse than their group's k-th. In: results, k. #}
SELECT r.*
FROM {{ results }} r
LEFT JOIN ({% include "rules/kth.sql" %}) kth ON kth.grp = r.grp
WHERE kth.grp IS NULL OR r.count > kth.count OR (r.count = kth.count AND r.size <= kth.size)
