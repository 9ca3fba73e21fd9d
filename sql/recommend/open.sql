{# The menus whose next offer could still enter a basket's best: its rank is below the bar, that of the last of them.
   In: open, menus, best, start, top. Out: cohort, basket, bar. #}
SELECT o.cohort, o.basket, coalesce(worst.rank, o.bar) AS bar
FROM {{ open }} o
JOIN {{ menus }} m ON m.cohort = o.cohort AND m.depth = {{ start }}
LEFT JOIN {{ best }} worst ON worst.basket = o.basket AND worst.place = {{ top }}
WHERE m.rank < coalesce(worst.rank, o.bar)
