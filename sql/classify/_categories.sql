{# A category's value as the text that it is matched by. sqlmine/classify/categories.py does the same in Python. #}

{% set truths = {"truth": ("true", "false"), "value": ("1", "0")} %}
{# Leading zeros make a code: 007 is no number. #}
{% set whole = "-?(0|[1-9]\\d*)(\\.0+)?" %}
{% set fraction = "-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d{1,2})?" %}
{% set moment = "\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?" %}

{# It works on the value's text, so the type need not be known. With no form, the text stays as it is. #}
{% macro category(value, form) -%}
  {% set text = value ~ "::STRING" %}
  {% if form is integer %}
    {% set digits = "regexp_replace(" ~ text ~ ", '[.]0+$', '')" %}
  CASE
    WHEN {{ text }} LIKE '-%' OR NOT {{ matches(text, whole) }} THEN nullif({{ text }}, '')
    ELSE lpad({{ digits }}, greatest(length({{ digits }}), {{ form }})::INTEGER, '0')
  END
  {%- elif form %}
    {% set yes, no = truths[form] %}
    {% set number = double_text("TRY_CAST(" ~ text ~ " AS DOUBLE)") %}
  CASE
    WHEN lower({{ text }}) = 'true' OR {{ matches(text, "1(\\.0+)?") }} THEN '{{ yes }}'
    WHEN lower({{ text }}) = 'false' OR {{ matches(text, "-?0(\\.0+)?") }} THEN '{{ no }}'
    WHEN {{ matches(text, whole) }} THEN regexp_replace({{ text }}, '[.]0+$', '')
    WHEN {{ matches(text, fraction) }} THEN regexp_replace({{ number }}, '[.]0$', '')
    WHEN {{ matches(text, moment) }} THEN regexp_replace(replace({{ text }}, 'T', ' '), ' 00:00(:00([.]0+)?)?$', '')
    ELSE nullif({{ text }}, '')
  END
  {%- else %}
  nullif({{ text }}, '')
  {%- endif %}
{%- endmacro %}

{# Rows of feature, value, n. `columns` gives an expression for each feature, by its index. #}
{% macro value_counts(source, columns) -%}
  {% if columns | length > 30 %}
  {# Planning an aggregate for each of so many columns would cost more than it saves. #}
  SELECT {{ element(list(columns), "place + 1") }} AS feature, value, n
  FROM (
    SELECT place, value, count(*) AS n
    FROM (SELECT {{ explode_numbered(list(columns.values()), "place", "value") }} FROM {{ source }})
    GROUP BY place, value
  )
  {% else %}
  {% for index, column in columns.items() %}
  {{ "UNION ALL" if not loop.first }}
  SELECT {{ index }} AS feature, {{ column }} AS value, count(*) AS n FROM {{ source }} GROUP BY 2
  {% endfor %}
  {% endif %}
{%- endmacro %}
