{# A feature of the table given to a macro, whose types are not known until then. DuckDB only.
   In: table, column, kind, form, width, limit, has_decimal_comma. #}
{% from "classify/_categories.sql" import category %}
{% set value = table ~ "." ~ column | name %}
{% set what = "Column " ~ column %}
{% if kind in ("number", "flag") %}
CASE
  WHEN typeof({{ value }}) SIMILAR TO '(DATE|TIMESTAMP).*'
  THEN {{ days("TRY_CAST(" ~ value ~ "::VARCHAR AS TIMESTAMP)") }}
  {% if has_decimal_comma %}
  WHEN typeof({{ value }}) = 'VARCHAR' AND {{ value }} IS NOT NULL
  THEN error({{ (what ~ " is text. Put it in a table of numbers first, with sqlmine load") | text }})
  {% endif %}
  WHEN isinf({{ value }}::DOUBLE) THEN error({{ (what ~ " holds infinity") | text }})
  ELSE nullif({{ value }}::DOUBLE, 'nan'::DOUBLE)
END
{% elif kind == "vector" %}
{% set numbers = value ~ "::DOUBLE[]" %}
CASE
  WHEN len({{ numbers }}) <> {{ width }}
  THEN error({{ (what ~ " must have " ~ width ~ " numbers in each list, not ") | text }} || len({{ numbers }}))
  WHEN len({{ filtered(numbers, "_x", "_x IS NULL OR abs(_x) > " ~ limit) }}) > 0
  THEN error({{ (what ~ " holds NULL, NaN or infinity inside a list") | text }})
  ELSE {{ numbers }}
END
{% else %}
{{ category(value, form) }}
{% endif %}
