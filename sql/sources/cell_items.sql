{# The items in a cell, without the spaces around them but with any quotes.
   In: column, mark (the separator, as a pattern), are_bracketed. Out: a list expression. #}
{% from "sources/_cells.sql" import bracketed, in_quotes %}
{% set cell = "trim(" ~ column | name ~ "::STRING)" %}
{% set edge = "[^" ~ mark ~ "\\s\\pZ]" %}
{% set bare = edge ~ "(?:[^" ~ mark ~ "]*" ~ edge ~ ")?" %}
{% if are_bracketed %}
{% set inner %}
CASE WHEN {{ matches(cell, bracketed) }} THEN substring({{ cell }}, 2, length({{ cell }}) - 2) ELSE {{ cell }} END
{%- endset %}
{{ filtered(extract_all(inner, in_quotes ~ "|" ~ bare), "piece", "piece NOT IN ('null', 'NULL', 'None', 'nan', 'NaN')") }}
{% else %}
{{ extract_all(cell, bare) }}
{% endif %}
