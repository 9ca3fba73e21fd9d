{# A signature is a set of a root's partners: a bit for each, in the columns word_0, word_1, ... #}
{% set word_bits = 63 %}

{% macro signature(words) -%}
  {% for word in range(words) %}
  , bit_or(CASE WHEN p.word = {{ word }} THEN p.flag ELSE 0 END) AS word_{{ word }}
  {% endfor %}
{%- endmacro %}

{% macro word_columns(words) %}{% for word in range(words) %}, word_{{ word }}{% endfor %}{% endmacro %}
