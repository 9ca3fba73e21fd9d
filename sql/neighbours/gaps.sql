{# In: rows, numbers (for each feature, its name if it is a number).
   Out: rows with no feature at all, missing numbers, the largest size of a number. #}
{% from "classify/_sums.sql" import all_missing, added %}
{% set counts, sizes = [], [] %}
{% for number in numbers %}
  {% if number %}
    {% set _ = counts.append("count(f%d)" % loop.index0), sizes.append("abs(f%d)" % loop.index0) %}
  {% endif %}
{% endfor %}
SELECT count(CASE WHEN {{ all_missing(numbers | length) }} THEN 1 END),
       count(*) * {{ counts | length }} - {{ added(counts) }},
       coalesce(max(greatest(0, {{ (sizes or [0]) | join(", ") }})), 0)
FROM {{ rows }}
