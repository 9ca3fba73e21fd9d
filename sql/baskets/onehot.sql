{# The items of a row with a column for each, of true/false or of quantities. In: columns. Out: a list expression. #}
{% from "baskets/_cells.sql" import yes %}
{% set cells = [] %}
{% for column in columns %}
  {% set is_set = column.sql ~ " > 0" if column.is_number else "lower(" ~ column.sql ~ ") IN " ~ yes %}
  {% set _ = cells.append("CASE WHEN " ~ is_set ~ " THEN " ~ column.name | text ~ " END") %}
{% endfor %}
{{ filtered(list(cells), "cell", "cell IS NOT NULL") }}
