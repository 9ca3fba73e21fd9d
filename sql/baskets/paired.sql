{# The lines of each basket that counts, and under the same key those that its customer bought later.
   In: lines, timeline, span. Out: the keys, segment, weight, value, item, is_later. #}
{% from "baskets/_keys.sql" import basket_of, same_basket %}
{% set has_weight, has_value = "weight" in lines.extras, "value" in lines.extras %}
WITH bought AS (
  SELECT t.customer, t.position, t.follows, l.item{{ ", sum(l.value) AS value" if has_value }}
  FROM {{ lines }} l
  JOIN {{ timeline }} t ON {{ same_basket(lines, "t", "l") }}
  WHERE l.item IS NOT NULL AND t.position > 1
  GROUP BY t.customer, t.position, t.follows, l.item
),
{% if span %}
{# A purchase is later for a run of baskets. An item is needed once in each, so the run stops at the item's last
   purchase, unless the money of every purchase must be added up. #}
runs AS (
  SELECT *, position -
    {% if has_value %}
    follows
    {% else %}
    greatest(follows, lag(position, 1, 1) OVER (PARTITION BY customer, item ORDER BY position))
    {% endif %}
    AS run
  FROM bought
),
later AS (
  SELECT customer, position - back AS earlier, item{{ ", sum(value) AS value" if has_value }}
  FROM (SELECT *, {{ explode(countdown("run")) }} AS back FROM runs)
  {{ "GROUP BY customer, position - back, item" if has_value }}
)
{% else %}
later AS (SELECT *, follows AS earlier FROM bought)
{% endif %}
SELECT {{ basket_of(lines, "t.") }}{{ ", l.weight" if has_weight }}{{ ", l.value" if has_value }},
       l.item, false AS is_later
FROM {{ lines }} l
JOIN {{ timeline }} t ON {{ same_basket(lines, "t", "l") }}
WHERE t.is_counted
UNION ALL
SELECT {{ basket_of(lines, "t.") }}{{ ", t.weight" if has_weight }}{{ ", l.value" if has_value }},
       l.item, true
FROM later l
JOIN {{ timeline }} t ON t.customer = l.customer AND t.position = l.earlier
WHERE t.is_counted
