{# One row of Python's values, numbered. In: row, types, number (that column's name). #}
SELECT
{% for column, value in row.items() %}
  {% if types[column].endswith("[]") %}
  {{ as_vector(vector_of(value.tolist() if value.tolist is defined else value), types[column][:-2], "") }}
  {%- else %}
  {{ value | text }}::{{ types[column] }}
  {%- endif %} AS {{ column | name }},
{% endfor %}
  0 AS {{ number }}
