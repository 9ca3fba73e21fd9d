{# The training rows, zone by zone. A zone of more than `most` is cut into parts. In: rows, zones, most. #}
SELECT r.*, z.zone, z.part
FROM {{ rows }} r
JOIN (
  SELECT number, zone, {{ quotient("(row_number() OVER (PARTITION BY zone ORDER BY number) - 1)", most) }} AS part
  FROM {{ zones }}
) z ON z.number = r.number
ORDER BY z.zone, z.part
