{# The best next items for baskets.
   `rules` is a rules view and `held` has basket and items. With `by`, rules come in groups, and if
   `grouped`, a basket takes only those of its own segment.
   Out: basket, segment, item, confidence, lift, because, place. #}
{% macro recommendations(rules, held, by, grouped) -%}
{# A signature has a bit for each item: if a basket lacks a bit of an antecedent, it lacks an item of it.
   The most popular items have bits of their own, so for them the reverse holds too. #}
{% set own_bits, shared_bits = 40, 22 %}
{% set segment = "segment, " if by else "" %}
WITH lines AS (SELECT basket, {{ explode("items") }} AS item FROM {{ held }}),
popularity AS (
  SELECT *, place >= {{ own_bits }} AS shares_bit,
         1::BIGINT << least(place, {{ own_bits }} + place % {{ shared_bits }})::INTEGER AS flag
  FROM (SELECT item, row_number() OVER (ORDER BY count(*) DESC, item) - 1 AS place FROM lines GROUP BY item)
),
signatures AS (SELECT basket, bit_or(flag) AS signature FROM lines JOIN popularity USING (item) GROUP BY basket),
offers AS (
  SELECT *, row_number() OVER (
           ORDER BY confidence DESC, {{ length_of("consequent") }}, lift DESC, {{ length_of("antecedent") }}, item, antecedent
         ) AS rank
  FROM (
    SELECT {{ by | name ~ " AS segment, " if by }}antecedent, consequent, confidence, lift, {{ explode("consequent") }} AS item
    FROM {{ rules }}
    WHERE {{ element("antecedent", 1) }} IN (SELECT item FROM popularity)
  )
),
antecedents AS (
  SELECT rank, max_by(item, place) AS rarest, bit_or(flag) AS signature, count_if(shares_bit) > 1 AS is_unsure
  FROM (SELECT rank, {{ explode("antecedent") }} AS item FROM offers)
  LEFT JOIN popularity USING (item)
  GROUP BY rank
  HAVING count(place) = count(*)
),
{# Of the bits in `mask`, a basket must have just those of the antecedent, and so lack the item offered. #}
tests AS (
  SELECT o.rank, {{ segment }}o.item, a.rarest, a.signature,
         a.signature | CASE WHEN NOT p.shares_bit THEN p.flag ELSE 0 END AS mask,
         CASE WHEN a.is_unsure OR p.shares_bit THEN o.antecedent END AS to_check
  FROM offers o JOIN antecedents a ON a.rank = o.rank LEFT JOIN popularity p ON p.item = o.item
),
{# An offer is tried only on the baskets that hold the rarest item of its antecedent. #}
best AS (
  SELECT l.basket, min(t.rank) AS rank
  FROM lines l
  JOIN signatures s ON s.basket = l.basket
  JOIN tests t ON t.rarest = l.item AND (t.mask & s.signature) = t.signature
  JOIN {{ held }} h ON h.basket = l.basket{{ " AND t.segment IS NOT DISTINCT FROM h.segment" if grouped }}
  WHERE CASE WHEN t.to_check IS NULL THEN true
        ELSE {{ has_all("h.items", "t.to_check") }} AND NOT array_contains(h.items, t.item) END
  GROUP BY l.basket, {{ "t.segment, " if by }}t.item
)
SELECT basket, {{ segment }}item, confidence, lift, antecedent AS because,
       row_number() OVER (PARTITION BY basket{{ ", segment" if by }} ORDER BY rank) AS place
FROM best JOIN offers USING (rank)
{%- endmacro %}
