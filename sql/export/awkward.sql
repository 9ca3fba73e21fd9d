{# Whether columns hold values that a library would change.
   In: rows, checks (column, reason, type, that type with {leaf} for each wide number). Out: a flag for each check. #}
SELECT
{% for column, reason, type, shape in checks %}
  {% set value = column | name %}
  {% set doubles = "TRY_CAST(" ~ value ~ " AS " ~ shape.replace("{leaf}", "DOUBLE") ~ ")" %}
  bool_or(
  {% if reason == "infinite" and type.startswith(("DATE", "TIMESTAMP")) and not type.endswith("]") %}
    isinf({{ value }})
  {% elif reason == "infinite" %}
    contains({{ value }}::VARCHAR, 'infinity')
  {% elif reason == "months" %}
    regexp_matches({{ value }}::VARCHAR, '\d (year|month)')
  {% elif reason == "too_long" %}
    regexp_matches({{ value }}::VARCHAR, '\d{39}')
  {% elif reason == "rounded" %}
    {# A double keeps a number if it equals it, or is written with the same digits. #}
    TRY_CAST({{ doubles }} AS {{ type }}) IS DISTINCT FROM {{ value }}
    AND TRY_CAST({{ doubles }}::{{ shape.replace("{leaf}", "VARCHAR") }} AS {{ type }}) IS DISTINCT FROM {{ value }}
  {% else %}
    true
  {% endif %}
  ),
{% endfor %}
FROM {{ rows }}
