{# A row whose text a type would lose or change, if there is one. In: texts, text, type, arrival. #}
{% from "remote/_converted.sql" import converted, member_text, members %}
{% from "remote/_numbers.sql" import keeps_digits %}
{% set scalar = type.removesuffix("[]") %}

{% macro is_lost(text) -%}
  {{ converted(text, scalar, arrival) }} IS NULL
  {% if scalar in ("BIGINT", "HUGEINT") %}
    OR NOT {{ matches(text, "-?\\d+") }}
  {% elif scalar.startswith(("DOUBLE", "DECIMAL")) %}
    OR NOT {{ keeps_digits(text, scalar) }}
  {% elif scalar == "BOOLEAN" %}
    OR lower({{ text }}) NOT IN ('0', '1', 'true', 'false')
  {% elif scalar.startswith(("DATE", "TIME")) and arrival.is_untyped %}
    OR NOT {{ matches(text, "\\d.*|-?infinity") }}
    {% if scalar == "DATE" %} OR contains({{ text }}, ':'){% endif %}
    {% if scalar != "TIMESTAMPTZ" %} OR {{ matches(text, ".*:.*[-+Z].*") }}{% endif %}
    {% if scalar != "TIMESTAMP_NS" %} OR {{ matches(text, ".*\\.\\d{6}0*[1-9].*") }}{% endif %}
  {% endif %}
{%- endmacro %}

{% macro member_is_lost(member) -%}
  CASE
    WHEN {{ member }} = 'null' THEN false
    {% if arrival.is_untyped and scalar != "VARCHAR" %}
    WHEN starts_with({{ member }}, '"') THEN true {# A quoted 7 is text. #}
    {% endif %}
    ELSE {{ is_lost("(" ~ member_text(member) ~ ")") }}
  END
{%- endmacro %}

SELECT 1
FROM {{ texts }}
WHERE {{ text }} IS NOT NULL AND
{% if type == scalar %}
  ({{ is_lost(text) }})
{% else %}
  CASE
    WHEN NOT json_valid({{ text }}) THEN true
    WHEN json_type({{ text }}) NOT IN ('ARRAY', 'NULL') THEN true
    WHEN list_has_any(json_type({{ text }}, '$[*]'), ['ARRAY', 'OBJECT']) THEN true
    ELSE list_bool_or(list_transform({{ members(text) }}, lambda member: {{ member_is_lost("member") }}))
  END
{% endif %}
LIMIT 1
