{# The order of offers, best first. Of two that are as good, the simpler rule wins. #}
{% macro best_first(score, consequent_size, antecedent_size, antecedent) -%}
  {{ score }} DESC, {{ consequent_size }}, lift DESC, {{ antecedent_size }}, item, {{ antecedent }}
{%- endmacro %}
