{# Text from another database as a value of a type. Lists come as JSON, and bytes as \x and hex. #}

{# The members of a flat JSON array, each still as JSON. A parser would round the numbers. #}
{% macro members(json) %}regexp_extract_all({{ json }}, '"(?:[^"\\]|\\.)*"|[^\[\],\s]+'){% endmacro %}

{% macro member_text(member) -%}
  CASE WHEN starts_with({{ member }}, '"') THEN {{ member }} ->> '$' ELSE nullif({{ member }}, 'null') END
{%- endmacro %}

{% macro _texts_in(json, arrival) -%}
  {% if arrival.is_untyped -%}
    list_transform({{ members("nullif(" ~ json ~ ", 'null')") }}, lambda member: {{ member_text("member") }})
  {%- else -%}
    TRY({{ json }} ->> '$[*]')
  {%- endif %}
{%- endmacro %}

{% macro converted(text, type, arrival, cast="TRY_CAST") -%}
  {% if type.endswith("[]") -%}
    list_transform(
      {{ _texts_in(text, arrival) }}, lambda element: {{ converted("element", type[:-2], arrival, cast) }}
    )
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
