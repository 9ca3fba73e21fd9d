{# The items of a row that has them across its columns. In: columns (name: type), are_whole, padding.
   Out: a list expression. #}
{% set cells = [] %}
{% for column, type in columns.items() %}
  {% set value = column | name %}
  {% if are_whole %}
    {% set _ = cells.append(value) %}
  {% elif type in ("DOUBLE", "FLOAT") %}
    {# A frame keeps whole numbers with gaps among them as doubles. #}
    {% set number = double_text("nullif(" ~ value ~ "::DOUBLE, 'nan'::DOUBLE)") %}
    {% set _ = cells.append("regexp_replace(" ~ number ~ ", " ~ "\\.0$" | text ~ ", '')") %}
  {% else %}
    {% set _ = cells.append("nullif(trim(" ~ value ~ "::STRING), '')") %}
  {% endif %}
{% endfor %}
{% set is_item = "cell NOT IN (" ~ padding | map("text") | join(", ") ~ ")" if padding else "cell IS NOT NULL" %}
{{ filtered(list(cells), "cell", is_item) }}
