{# The scores of a single row. In: scores (a value for each column). #}
SELECT 0 AS number
{% for column, value in scores.items() %}
  , {{ value if column == "class" else value | text ~ "::DOUBLE" }} AS {{ column }}
{% endfor %}
