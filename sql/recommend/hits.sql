{# How offers fared. In: baskets, hidden, chosen, keys, roles.
   Out, by weight: the baskets, those offered their hidden item, those offered anything by a rule. #}
{% from "recount/_baskets.sql" import same_basket %}
SELECT sum(weight), sum(CASE WHEN is_hit THEN weight ELSE 0 END), sum(CASE WHEN is_covered THEN weight ELSE 0 END)
FROM (
  SELECT b.weight, bool_or(c.item::STRING = h.name) AS is_hit, bool_or({{ length_of("c.because") }} > 0) AS is_covered
  FROM {{ baskets }} b
  JOIN {{ hidden }} h ON {{ same_basket("h", "b", keys, roles) }}
  LEFT JOIN {{ chosen }} c ON c.basket = b.basket
  GROUP BY b.basket, b.weight
)
