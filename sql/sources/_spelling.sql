{# How people write numbers and dates as text. #}

{% set missing = "('na', 'n/a', '#n/a', '?', 'nan', 'null', 'none', '-', '.')" %}
{% set clock = "([ T]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?)?" %}
{% set month = "(0?[1-9]|1[0-2])" %}
{% set late_day = "(1[3-9]|2\\d|3[01])" %}
{# Ends the text of a workbook's number cell. Unicode keeps this code for a program's own use. #}
{% set number_mark = "\ufdd0" %}

{# Unlike a plain space, which may stand between two numbers, these only ever group digits. #}
{% set thin_spaces = "\u00a0\u202f\u2009" %}
{% set spaced = "[+-]?[1-9]\\d{0,2}([" ~ thin_spaces ~ "]\\d{3})+" %}

{# A value has the first spelling that it matches. #}
{% set spellings = {
  "whole": "0|-?[1-9]\\d{0,17}",
  "signed": "-0|\\+(0|[1-9]\\d{0,5})",
  "code": "[+-]?\\d+",
  "point_or_thousands": "[+-]?[1-9]\\d{0,2}\\.\\d{3}",
  "comma_or_thousands": "[+-]?[1-9]\\d{0,2},\\d{3}",
  "point": "[+-]?((\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?|(?i:inf|infinity))",
  "comma": "[+-]?(\\d*,\\d+([eE][+-]?\\d+)?|[1-9]\\d{0,2}(\\.\\d{3})+(,\\d+)?)",
  "grouped": "[+-]?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?",
  "spaced": spaced,
  "spaced_point": spaced ~ "\\.\\d+",
  "spaced_comma": spaced ~ ",\\d+",
  "number_cell": "[-+.e\\d]+" ~ number_mark,
  "year_first": "\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?" ~ clock,
  "day_first": late_day ~ "[-/.]" ~ month ~ "[-/.]\\d{4}" ~ clock,
  "month_first": month ~ "[-/.]" ~ late_day ~ "[-/.]\\d{4}" ~ clock,
  "day_or_month_first": month ~ "[-/.]" ~ month ~ "[-/.]\\d{4}" ~ clock,
  "decorated": "[-(−'\\p{Sc} ]*\\d[\\d.,'’\\p{Z}]*[-%)\\p{Sc} ]*",
} %}

{# Whether a number, such as 1e400, has become zero or infinite. #}
{% macro is_out_of_range(text, number) -%}
  abs({{ number }}) IN (0, CAST('inf' AS DOUBLE)) AND length({{ text }}) > 4 AND {{ matches(text, "[^eE]*[1-9].*") }}
{%- endmacro %}

{# trim is slow, so ASCII with no space at either end goes round it. #}
{% macro trimmed(value) -%}
  CASE WHEN contains({{ value }}, chr(9)) OR contains({{ value }}, chr(10))
       THEN {{ stripped(value) }}
       WHEN {{ value }} >= '!' AND NOT suffix({{ value }}, ' ') AND strlen({{ value }}) = length({{ value }})
       THEN {{ value }}
       ELSE trim({{ value }}) END
{%- endmacro %}

{% macro date_formats(order) -%}
  {% set date = {"year_first": "%Y-%m-%d", "day_first": "%d-%m-%Y", "month_first": "%m-%d-%Y"}[order] %}
  [{% for time in ["", " %H:%M:%S", " %H:%M", " %H:%M:%S-%f"] %}'{{ date }}{{ time }}', {% endfor %}]
{%- endmacro %}

{# A number as SQL spells it. #}
{% macro digits(value, style) -%}
  {{ {
    "point": value,
    "grouped": "translate(" ~ value ~ ", '," ~ thin_spaces ~ "', '')",
    "comma": "translate(" ~ value ~ ", ',." ~ thin_spaces ~ "', '.')",
  }[style] }}
{%- endmacro %}

{% macro number(text, reading) -%}
  {% if reading.may_be_padded %}
  coalesce(TRY_CAST({{ text }} AS {{ reading.type }}), TRY_CAST(trim({{ text }}) AS {{ reading.type }}))
  {%- else %}
  TRY_CAST({{ text }} AS {{ reading.type }})
  {%- endif %}
{%- endmacro %}

{# Text as the value that it spells, or NULL. #}
{% macro converted(value, reading) -%}
  {% if reading.type == "VARCHAR" %}
    CASE WHEN {{ value }} >= '!' AND strlen({{ value }}) = length({{ value }})
          {% for space in [32, 9, 10] %}AND NOT suffix({{ value }}, chr({{ space }})) {% endfor %}
         THEN {{ value }}
         ELSE nullif({{ composed(trimmed(value)) }}, '') END
  {%- elif reading.type == "BIGINT" %}
    {{ number(value, reading) }}
  {%- elif reading.type == "DOUBLE" %}
    nullif({{ number(digits(value, reading.style), reading) }}, 'nan'::DOUBLE)
  {%- else %}
    coalesce(
      {% if reading.usual_format is defined and reading.usual_format %}
      try_strptime({{ value }}, '{{ reading.usual_format }}'),
      {% endif %}
      try_strptime(translate(trim({{ value }}), '/.T', '-- '), {{ date_formats(reading.style) }})
    )::{{ reading.type }}
  {%- endif %}
{%- endmacro %}
