{# A spreadsheet runs a cell that starts like a formula, unless an apostrophe guards it.
   Text that starts with apostrophes and then a formula is guarded too, so reading can always take one off. #}

{% macro needs_guard(text) -%}
  ({{ matches(text, "(?s)'*([-=+@]|[\\t\\r\\n]\\s*\\S).*") }} AND NOT {{ matches(text, "[+-]?[0-9.]+") }})
{%- endmacro %}

{# The first test of each only saves time. #}
{% macro guarded(text) -%}
  CASE WHEN {{ text }} >= 'A' THEN {{ text }}
       WHEN {{ needs_guard(text) }} THEN '''' || {{ text }}
       ELSE {{ text }} END
{%- endmacro %}

{% macro unguarded(text) -%}
  CASE WHEN NOT prefix({{ text }}, '''') THEN {{ text }}
       WHEN {{ needs_guard(text ~ "[2:]") }} THEN {{ text }}[2:]
       ELSE {{ text }} END
{%- endmacro %}
