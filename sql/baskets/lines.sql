{# A line for each basket and item. Without key columns, each row of the source is a basket.
   In: source, keys, items (an expression for `item`, or for a list of `items`), extras (role: expression).
   Out: basket_1, ..., the extras, item. A basket with no item keeps a line, with NULL. #}
SELECT
  {% for key in keys or [none] %}basket_{{ loop.index }}, {% endfor %}
  {% for role in extras %}{{ "coalesce(value, 0) AS " if role == "value" }}{{ role }}, {% endfor %}
  {{ explode_or_null("items") ~ " AS " if "items" in items }}item
FROM (
  SELECT
    {% for key in keys %}
    {{ key | name }} AS basket_{{ loop.index }},
    {% else %}
    {{ serial_number }} + 1 AS basket_1,
    {% endfor %}
    {% for role, expression in extras.items() %}
    {{ expression }} AS {{ role }},
    {% endfor %}
    {% for alias, expression in items.items() %}{{ expression }} AS {{ alias }}{% endfor %}

  FROM {{ source }}
)
WHERE true{% for key in keys %} AND basket_{{ loop.index }} IS NOT NULL{% endfor %}
  {{ " AND customer IS NOT NULL" if "customer" in extras }}
