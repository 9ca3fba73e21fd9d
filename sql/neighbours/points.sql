{# Rows as NumPy takes them: NaN for a missing number, a 64-bit hash for a category.
   In: rows, is_number (for each feature), is_training. Out: number, class or is_blank, f0, f1, ... #}
{% from "classify/_sums.sql" import all_missing %}
SELECT number,
{% if is_training %}
  class
{% else %}
  {{ all_missing(is_number | length) }} AS is_blank
{% endif %}
{% for numeric in is_number %}
  {% set feature = "f" ~ loop.index0 %}
  , {{ "coalesce(" ~ feature ~ ", 'nan'::DOUBLE)" if numeric else hash64(feature) }} AS {{ feature }}
{% endfor %}
FROM {{ rows }}
