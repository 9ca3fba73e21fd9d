{# The normal likelihood of a number. #}
{% from "bayes/_features.sql" import real %}

{# Its logarithm, less the constant that all classes share. Given literals, it folds to two products. #}
{% macro log_normal(value, mean, variance) -%}
  {% set gap = "(%s - %s)" % (value, mean) -%}
  (-0.5e0 * ln({{ variance }}) - {{ gap }} * {{ gap }} * (0.5e0 / {{ variance }}))
{%- endmacro %}

{# The same for a line of evidence, from a class's raw moments. They are completed as `Normal.means` and
   `Normal.variances` do it, but here, since leaving a row out moves the `centre` and `spread` of all classes. #}
{% macro log_normal_of_line(raw_mean, raw_variance, terms) -%}
  {% set mean = "coalesce(%s, centre)" % raw_mean %}
  {% set variance = "greatest(coalesce(%s, spread), spread * %s)" % (raw_variance, real(terms.variance_floor)) %}
  {{- log_normal("value", mean, variance) -}}
{% endmacro %}
