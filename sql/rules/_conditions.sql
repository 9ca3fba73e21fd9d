{# a / b >= fraction, exactly. `most` bounds a and b, and decides whether 64 bits are enough.
   In a SQL macro, the fraction's two terms are expressions. #}
{% macro at_least(a, b, fraction, most) -%}
  {% set terms = [fraction.numerator, fraction.denominator] %}
  {% set is_narrow = fraction.numerator is number and most * (terms | max) < 2 ** 63 %}
  {% set type = "BIGINT" if is_narrow else wide_integer %}
  {{ fraction.denominator }}::{{ type }} * {{ a }} >= {{ fraction.numerator }}::{{ type }} * {{ b }}
{%- endmacro %}
