{# Text from another database, named and typed. In: texts, columns (text, name, type). #}
{% from "remote/_converted.sql" import converted %}
SELECT {% for text, column, type in columns %}{{ converted(text, type, "CAST") }} AS {{ (column or text) | name }}, {% endfor %}

FROM {{ texts }}
