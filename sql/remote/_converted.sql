{# Text from another database as a value of a type, or NULL. Lists come as JSON, bytes as \x and hex. #}
{% macro converted(text, type, cast="TRY_CAST") -%}
  {% if type == "BLOB" %}unhex({{ text }}[3:])
  {%- elif type == "BLOB[]" %}list_transform({{ converted(text, "VARCHAR[]") }}, lambda x: {{ converted("x", "BLOB") }})
  {%- elif type.endswith("[]") %}{{ cast }}(TRY({{ text }} ->> '$[*]') AS {{ type }})
  {%- else %}{{ cast }}({{ text }} AS {{ type }}){% endif %}
{%- endmacro %}
