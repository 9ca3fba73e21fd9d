{# Each basket's best offers, once the menus that are open to it are read from `start` to `end`.
   In: open (cohort, basket, bar), menus, owned, best (so far, or none), start, end, top.
   Out: basket, item, rank, place. #}
SELECT *
FROM (
  SELECT basket, item, min(rank) AS rank, row_number() OVER (PARTITION BY basket ORDER BY min(offers.rank)) AS place
  FROM (
    SELECT o.basket, m.item, m.rank
    FROM {{ open }} o
    JOIN {{ menus }} m ON m.cohort = o.cohort AND m.depth BETWEEN {{ start }} AND {{ end }} AND m.rank < o.bar
    ANTI JOIN {{ owned }} l ON l.basket = o.basket AND l.item = m.item
    {% if best %}
    UNION ALL
    SELECT basket, item, rank FROM {{ best }}
    {% endif %}
  ) offers
  GROUP BY basket, item
)
WHERE place <= {{ top }}
