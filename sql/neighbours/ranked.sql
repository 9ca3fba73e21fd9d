{# Each query's k nearest training rows. Rows at equal distances go by their names.
   In: rows (number), pairs (query, point, class, distance), k, classes, label, tolerance, and what _named.sql needs. #}
{% from "neighbours/_named.sql" import named with context %}
SELECT {{ "r.query + 1" if serial_has_no_gaps else "q.position" }} AS query, r.rank, r.id AS neighbour,
       c.label AS {{ label | name }}, r.distance
FROM (
  SELECT t.query, t.class, t.distance, n.id,
         (row_number() OVER (PARTITION BY t.query ORDER BY t.distance, n.id))::BIGINT AS rank
  FROM (
    {# Tied points take the distance of the first. #}
    SELECT query, point, class,
           max(CASE WHEN NOT is_tied THEN distance END) OVER (PARTITION BY query ORDER BY distance) AS distance
    FROM (
      SELECT *, distance * (1 - {{ tolerance }}) <= lag(distance, 1, -1e0) OVER (PARTITION BY query ORDER BY distance)
                AS is_tied
      FROM {{ pairs }}
    )
  ) t
  JOIN {{ named(pairs) }} n ON n.point = t.point
  WHERE n.place <= {{ k }}
) r
JOIN {{ classes }} c ON c.class = r.class
{% if not serial_has_no_gaps %}
JOIN (SELECT number, (row_number() OVER (ORDER BY number))::BIGINT AS position FROM {{ rows }}) q ON q.number = r.query
{% endif %}
WHERE r.rank <= {{ k }}
