{# The best next items for baskets.
   `rules` is a rules view and `held` has basket and items. With `by`, rules come in groups, and if
   `grouped`, a basket takes only those of its own segment.
   Out: basket, segment, item, confidence, lift, because, place. #}
{% macro recommendations(rules, held, by, grouped) -%}
{# A signature has a bit for each item: if a basket lacks a bit of an antecedent, it lacks an item of it.
   The most popular items have bits of their own, so for them the reverse holds too. #}
{% set own_bits = 32 %}
{% set signature = bitmap_of("CASE WHEN place < %d THEN place ELSE %d + place %% %d END" % (own_bits, own_bits, 64 - own_bits), 64) %}
{% set segment = "segment, " if by else "" %}
WITH lines AS (SELECT basket, {{ explode("items") }} AS item FROM {{ held }}),
popularity AS (SELECT item, row_number() OVER (ORDER BY count(*) DESC, item) - 1 AS place FROM lines GROUP BY item),
signatures AS (SELECT basket, {{ signature }} AS signature FROM lines JOIN popularity USING (item) GROUP BY basket),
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
{# An antecedent is tried only on the baskets that hold its rarest item. #}
antecedents AS (
  SELECT id, max_by(item, place) AS rarest, {{ signature }} AS signature, count_if(place >= {{ own_bits }}) <= 1 AS is_sure
  FROM (SELECT id, {{ explode("antecedent") }} AS item FROM (SELECT min(rank) AS id, antecedent FROM offers GROUP BY antecedent))
  LEFT JOIN popularity USING (item)
  GROUP BY id
  HAVING count(place) = count(*)
),
likely AS (
  SELECT l.basket, a.id, a.is_sure
  FROM lines l
  JOIN signatures s ON s.basket = l.basket
  JOIN antecedents a ON a.rarest = l.item AND (a.signature & s.signature) = a.signature
),
matches AS (
  SELECT m.basket, m.id{{ ", h.segment AS own_segment" if grouped }}
  FROM likely m
  JOIN {{ held }} h ON h.basket = m.basket
  JOIN offers o ON o.rank = m.id
  WHERE CASE WHEN m.is_sure THEN true ELSE {{ has_all("h.items", "o.antecedent") }} END
),
best AS (
  SELECT m.basket, min(o.rank) AS rank
  FROM matches m
  JOIN (SELECT {{ segment }}item, rank, min(rank) OVER (PARTITION BY antecedent) AS id FROM offers) o
    ON o.id = m.id{{ " AND o.segment IS NOT DISTINCT FROM m.own_segment" if grouped }}
  ANTI JOIN lines l ON l.basket = m.basket AND l.item = o.item
  GROUP BY m.basket, {{ segment }}o.item
)
SELECT basket, {{ segment }}item, confidence, lift, antecedent AS because,
       row_number() OVER (PARTITION BY basket{{ ", segment" if by }} ORDER BY rank) AS place
FROM best JOIN offers USING (rank)
{%- endmacro %}
