{# a / b >= fraction, exactly. `most` bounds a and b, and decides whether 64 bits are enough. #}
{% macro at_least(a, b, fraction, most) -%}
  {% set type = "BIGINT" if most * ([fraction.numerator, fraction.denominator] | max) < 2 ** 63 else wide_integer %}
  {{ fraction.denominator }}::{{ type }} * {{ a }} >= {{ fraction.numerator }}::{{ type }} * {{ b }}
{%- endmacro %}

{# Conditions for --containing. `wanted` holds each item's numbers. #}
{% macro containing(items, wanted) -%}
  {% for numbers in wanted %} AND {{ overlap(items, list(numbers)) }}{% endfor %}
{%- endmacro %}
