{# The group of some training rows, in order. In: rows (number, grp), wanted (number). Out: grp. #}
SELECT r.grp FROM {{ rows }} r JOIN {{ wanted }} w ON w.number = r.number ORDER BY r.number
