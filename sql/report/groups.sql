{# The groups of --by, numbered from the largest. In: groups, view, by. Out: number, segment, total, results. #}
SELECT row_number() OVER (ORDER BY g.total DESC, g.segment ASC NULLS LAST) - 1 AS number,
       g.segment, g.total, coalesce(r.results, 0) AS results
FROM {{ groups }} g
LEFT JOIN (SELECT {{ by | name }} AS segment, count(*) AS results FROM {{ view }} GROUP BY 1) r
  ON r.segment IS NOT DISTINCT FROM g.segment
