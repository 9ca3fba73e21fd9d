{# Values of mixed kinds, as in [7, "milk"], become text, less JSON's quotes.
   In: source, columns (name: type). Out: those columns. #}
SELECT
{% for column, type in columns.items() %}
  {% if type == "JSON" %}
  {{ column | name }} ->> '$'
  {% elif type == "JSON[]" %}
  list_transform({{ column | name }}, lambda value: (value ->> '$'))
  {% else %}
  {{ column | name }}
  {% endif %}
    AS {{ column | name }},
{% endfor %}
FROM {{ source }}
