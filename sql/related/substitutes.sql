{# Each item's partners that it meets far less often than chance would have it, the surest first.

   The shortfall is counted in standard deviations of the count, were the two independent. A pair that
   never meets falls short by sqrt(odds * odds * (n - 1)), so rarer pairs need not be looked at.

   In: counts (of count_pairs.sql), groups, kin, top, least_shortfall, highest_lift.
   Out: item, partner, count, rank. #}
WITH items AS (
  SELECT c.root AS id, c.grp, c.count::DOUBLE AS x, g.total::DOUBLE AS n, c.count / (g.total - c.count) AS odds
  FROM {{ counts }} c
  JOIN {{ groups }} g ON g.grp = c.grp
  WHERE c.item = c.root AND c.count < g.total
),
pairs AS (
  SELECT a.id AS item, b.id AS partner, coalesce(c.count, 0) AS count, a.x * b.x / a.n AS expected,
         sqrt(a.x * b.x * (a.n - a.x) * (a.n - b.x) / (a.n - 1)) / a.n AS deviation
  FROM (SELECT *, {{ least_shortfall ** 2 * 0.999 }} / (odds * (n - 1)) AS least_odds FROM items) a
  JOIN items b ON b.odds >= a.least_odds AND b.id <> a.id{{ " AND b.grp = a.grp" if "grp" in search.traits }}
  LEFT JOIN {{ counts }} c ON c.root = greatest(a.id, b.id) AND c.item = least(a.id, b.id)
  {% if kin %}
  ANTI JOIN {{ kin }} k ON k.root = greatest(a.id, b.id) AND k.item = least(a.id, b.id)
  {% endif %}
)
SELECT *
FROM (
  SELECT item, partner, count, row_number() OVER (PARTITION BY item ORDER BY shortfall DESC, partner) AS rank
  FROM (SELECT *, (expected - count) / deviation AS shortfall FROM pairs)
  WHERE shortfall >= {{ least_shortfall }} - 1e-9 AND count <= {{ highest_lift }} * expected
)
WHERE rank <= {{ top }}
