{# A view of rules or itemsets, in order. In: view, shape, limit, has_places (to sort by, for the lists). #}
{% set place = "_place" if has_places else "" %}
SELECT {{ shape.columns | map("name") | join(", ") }}
FROM {{ view }}
ORDER BY {{ shape.by | name ~ " ASC NULLS LAST," if shape.by }}
{% if shape.sort == "rank" %}
  antecedent{{ place }} ASC, rank ASC
{% else %}
  {{ shape.sort }} {{ "ASC" if shape.sort == "p_value" else "DESC" }} NULLS LAST, count DESC,
  {% for side in ["antecedent", "consequent"] if shape.is_rules %}{{ side }}{{ place }} ASC{{ ", " if not loop.last }}
  {% else %}items{{ place }} ASC
  {% endfor %}
{% endif %}
{{ "LIMIT " ~ limit if limit is not none }}
