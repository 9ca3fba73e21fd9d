{# The numbers under which an item was mined. In: items, catalogue, spelling. #}
{% from "baskets/_named.sql" import named_items %}
SELECT id FROM {{ items }} WHERE item IN ({{ named_items(catalogue, [spelling]) }})
