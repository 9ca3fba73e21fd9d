{# Rows with a column for each piece of evidence: a vector is taken apart, and a number is put on its scale.
   In: rows, kept (other columns), columns (by index), scales (by index). Out: the kept columns, and f0, f1, ... #}
{% from "bayes/_features.sql" import real %}
SELECT {{ kept | join(", ") }}
{% for index, column in columns.items() %}
  {% set value = element("f%d" % column.feature, column.place) if column.place else "f%d" % column.feature %}
  {% set scale = scales.get(index) %}
  {% set scaled = "asinh(%s / %s)" % (value, real(scale.log_unit)) if scale and scale.log_unit else value %}
  {% if scale and scale.is_fenced %}
  , CASE WHEN {{ value }} BETWEEN {{ real(scale.least) }} AND {{ real(scale.greatest) }}
         THEN {{ scaled }} END AS f{{ index }}
  {% else %}
  , {{ scaled }} AS f{{ index }}
  {% endif %}
{% endfor %}
FROM {{ rows }}
