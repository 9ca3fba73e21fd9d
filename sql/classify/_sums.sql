{# Long chains of terms, bracketed in runs so that no parser nests too deeply. #}
{% macro chained(terms, operator) -%}
  ({% for run in terms | batch(50) %}{{ operator if not loop.first }}({{ run | join(operator) }}){% endfor %})
{%- endmacro %}

{% macro added(terms) %}{{ chained(terms or ["0"], "\n    + ") }}{% endmacro %}

{% macro all_missing(features) -%}
  {% set terms = [] %}
  {% for index in range(features) %}{% set _ = terms.append("f%d IS NULL" % index) %}{% endfor %}
  {{- chained(terms, " AND ") -}}
{%- endmacro %}
