{# Each item's partners that are most often in its baskets. Ties go to the rarer partner, whose lift is higher.
   In: counts (of count_pairs.sql), items, is_sequence, top, radix (above every item's number).
   Out: item, partner, count, rank. #}
WITH best AS (
  SELECT item, {{ highest_values("count::BIGINT * %d + partner" % radix, top) }} AS partners
  FROM (
    SELECT root AS item, item AS partner, count FROM {{ counts }} WHERE item < root
    UNION ALL
    SELECT item, root, count FROM {{ counts }} WHERE item < root
  )
  {% if is_sequence %}
  WHERE item IN (SELECT id FROM {{ items }} WHERE may_precede)
    AND partner IN (SELECT id FROM {{ items }} WHERE may_follow)
  {% endif %}
  GROUP BY item
)
SELECT item, (packed % {{ radix }})::INTEGER AS partner, {{ quotient("packed", radix) }} AS count, place + 1 AS rank
FROM (SELECT item, {{ explode_numbered("partners", "place", "packed") }} FROM best)
