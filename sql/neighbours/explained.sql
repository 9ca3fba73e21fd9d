{# The scores, and `because`. In: scores, pairs (query, point, distance, words), most, and what _named.sql needs. #}
{% from "neighbours/_named.sql" import named with context %}
SELECT s.*, CASE WHEN s.class < 0 THEN '' ELSE r.because END AS because
FROM {{ scores }} s
LEFT JOIN (
  SELECT query, {{ joined_text(list_ordered_by("voter", "rank"), "; ") }} AS because
  FROM (
    SELECT p.query, 'row ' || n.id::STRING || p.words AS voter,
           row_number() OVER (PARTITION BY p.query ORDER BY p.distance, n.id) AS rank
    FROM {{ pairs }} p
    JOIN {{ named(pairs) }} n ON n.point = p.point
    WHERE n.place = 1
  )
  WHERE rank <= {{ most }}
  GROUP BY query
) r ON r.query = s.number
