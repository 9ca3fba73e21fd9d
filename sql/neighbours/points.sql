{# Rows as NumPy takes them: NaN for a missing number, a 64-bit hash for a category.
   In: rows, layout, others (more columns, such as is_blank). Out: the others, f0, f1, ... #}
{% from "classify/_sums.sql" import all_missing %}
SELECT
{% for column in others %}
  {{ all_missing(layout.features | length) if column == "is_blank" else column }} AS {{ column }},
{% endfor %}
{% for index in layout.features %}
  {% set feature = "f" ~ index %}
  {% if index in layout.vectors %}
  {{ feature }}
  {%- else %}
  {{ hash64(feature) if index in layout.categories else "coalesce(" ~ feature ~ ", 'nan'::DOUBLE)" }}
  {%- endif %} AS {{ feature }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ rows }}
