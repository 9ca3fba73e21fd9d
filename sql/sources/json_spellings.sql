{# The types that can hold all of some JSON strings, or numbers, unchanged.
   In: source (one text column, value), are_numbers. Out: a truth value under the name of each type. #}
{% set date = "\\d{4}-\\d\\d-\\d\\d" %}
{% set moment = date ~ "[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?" %}
{% set zone = "(Z|[+-]\\d\\d(:?\\d\\d)?)" %}
SELECT
{% if are_numbers %}
  bool_and(CASE
    WHEN contains(value, '.') THEN false
    ELSE coalesce(TRY_CAST(value AS HUGEINT)::VARCHAR = value, false)
  END) AS "HUGEINT",
  {# A double holds every whole number of up to 15 digits, and only some longer ones. #}
  bool_and(CASE
    WHEN strlen(value) <= 15 OR NOT {{ matches("value", "-?\\d+") }} THEN true
    ELSE coalesce(TRY_CAST(TRY_CAST(value AS DOUBLE) AS HUGEINT) = TRY_CAST(value AS HUGEINT), false)
  END) AS "DOUBLE"
{% else %}
  bool_and({{ matches("value", date) }} AND TRY_CAST(value AS DATE) IS NOT NULL) AS "DATE",
  bool_and({{ matches("value", date ~ "|" ~ moment) }} AND TRY_CAST(value AS TIMESTAMP) IS NOT NULL) AS "TIMESTAMP",
  bool_and({{ matches("value", moment ~ zone) }} AND TRY_CAST(value AS TIMESTAMPTZ) IS NOT NULL) AS "TIMESTAMPTZ"
{% endif %}
FROM {{ source }}
WHERE value IS NOT NULL
