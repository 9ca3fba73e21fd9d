{# A row whose text a type would lose or change, if there is one. In: texts, text, type. #}
{% from "remote/_converted.sql" import converted %}
{% set element = type.removesuffix("[]") %}

{% macro is_lost(text) -%}
  {{ converted(text, element) }} IS NULL
  {% if element in ("BIGINT", "HUGEINT") %} OR NOT {{ matches(text, "-?\\d+") }}
  {% elif element == "BOOLEAN" %} OR lower({{ text }}) NOT IN ('0', '1', 'true', 'false')
  {% elif element == "DATE" %} OR contains({{ text }}, ':')
  {% elif element in ("TIME", "TIMESTAMP") %} OR {{ matches(text, ".*:.*[-+Z].*") }}
  {% endif %}
{%- endmacro %}

SELECT 1
FROM {{ texts }}
WHERE {{ text }} IS NOT NULL AND
{% if type == element %}
  ({{ is_lost(text) }})
{% else %}
  CASE WHEN NOT json_valid({{ text }}) THEN true WHEN json_type({{ text }}) NOT IN ('ARRAY', 'NULL') THEN true ELSE
    {# A quoted 007 is text, but PostgreSQL also quotes the numbers that JSON lacks. #}
    list_bool_or(list_transform({{ text }}::JSON::JSON[], lambda x: CASE coalesce(json_type(x), 'NULL')
      WHEN 'ARRAY' THEN true WHEN 'OBJECT' THEN true WHEN 'NULL' THEN false
      {% if element in ("BIGINT", "DOUBLE", "BOOLEAN") %}
      WHEN 'VARCHAR' THEN {{ "(x ->> '$') NOT IN ('Infinity', '-Infinity', 'NaN')" if element == "DOUBLE" else "true" }}
      {% endif %}
      ELSE {{ is_lost("(x ->> '$')") }} END))
  END
{% endif %}
LIMIT 1
