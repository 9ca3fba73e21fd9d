{# The itemsets that hold every item named. In: itemsets, items, catalogue, spellings. #}
{% from "baskets/_named.sql" import named_items %}
SELECT s.*
FROM {{ itemsets }} s
{% for spelling in spellings %}
SEMI JOIN (
  SELECT key
  FROM (SELECT key, {{ explode("items") }} AS id FROM {{ itemsets }})
  WHERE id IN (SELECT id FROM {{ items }} WHERE item IN ({{ named_items(catalogue, [spelling]) }}))
) holding_{{ loop.index }} ON holding_{{ loop.index }}.key = s.key
{% endfor %}
