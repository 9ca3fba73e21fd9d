{# A value that is not a number with this currency sign before or after it. In: source, column, sign. #}
{% from "sources/_spelling.sql" import missing %}
{% set amount = "[-+]?[\\d.,\\pZ]*\\d" %}
{% set mark = "[" ~ sign ~ "]" %}
SELECT written
FROM (SELECT trim({{ column | name }}) AS written FROM {{ source }})
WHERE written <> '' AND lower(written) NOT IN {{ missing }}
  AND NOT {{ matches("written", "-?" ~ mark ~ "\\pZ*" ~ amount ~ "|" ~ amount ~ "\\pZ*" ~ mark) }}
LIMIT 1
