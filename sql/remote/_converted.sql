{# Text from another database as a value of a type. Lists come as JSON, and bytes as \x and hex. #}

{% macro converted(text, type, arrival, cast="TRY_CAST") -%}
  {% if type.endswith("[]") -%}
    list_transform(TRY({{ text }} ->> '$[*]'), lambda element: {{ converted("element", type[:-2], arrival, cast) }})
  {%- elif type == "BLOB" -%}
    unhex({{ text }}[3:])
  {%- elif type == "VARCHAR" and arrival.is_padded -%}
    rtrim({{ text }}, ' ')
  {%- elif type.startswith(("DATE", "TIMESTAMP")) -%}
    {# Others put BC at the end, and DuckDB after the day. #}
    {{ cast }}(
      CASE WHEN ends_with({{ text }}, ' BC') THEN regexp_replace({{ text }}, '^([\d-]+)[T ]?(.*) BC', '\1 (BC) \2')
      ELSE {{ text }} END AS {{ type }}
    )
  {%- else -%}
    {{ cast }}({{ text }} AS {{ type }})
  {%- endif %}
{%- endmacro %}
