{# Text from another database, named and typed. In: texts, columns (text, name, type, arrival). #}
{% from "remote/_converted.sql" import converted %}
SELECT
{% for text, column, type, arrival in columns %}
  {{ converted(text, type, arrival, "CAST") }} AS {{ (column or text) | name }},
{% endfor %}
FROM {{ texts }}
