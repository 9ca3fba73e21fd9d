{# The items in a cell, without the spaces around them but with any quotes. A separator is part of a name
   inside brackets, and inside quotes that start the name: those of 12" pizza enclose nothing.
   In: column, mark (the separator, as a pattern), are_bracketed. Out: a list expression. #}
{% from "sources/_cells.sql" import bracketed, called, in_brackets, in_quotes %}
{% set cell = "trim(" ~ column | name ~ "::STRING)" %}
{% set word = "(?:" ~ in_brackets ~ "|[^" ~ mark ~ "\\s\\pZ(\\[{]+|[(\\[{])" %}
{% set gap = "(?:[^\\S" ~ mark ~ "]|[^\\PZ\\x20" ~ mark ~ "])*" %}
{% set bare = "(?:\"[^\"]*\"|" ~ word ~ ")(?:" ~ gap ~ word ~ ")*" %}
{% if are_bracketed %}
{% set inner %}
CASE WHEN {{ matches(cell, bracketed) }} THEN substring({{ cell }}, 2, length({{ cell }}) - 2)
     WHEN {{ matches(cell, called) }} THEN regexp_extract({{ cell }}, {{ "(?s)\\(\\{?(.*?)\\}?\\)$" | text }}, 1)
     ELSE {{ cell }} END
{%- endset %}
{% set is_item = "piece NOT IN ('null', 'NULL', 'None', 'nan', 'NaN')" %}
{{ filtered(extract_all(inner, in_quotes ~ "|" ~ bare), "piece", is_item) }}
{% else %}
{{ extract_all(cell, bare) }}
{% endif %}
