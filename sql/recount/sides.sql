{# The distinct itemsets of rules. In: rules (id, grp, antecedent, consequent), sides, has_later.
   Out: itemset, grp, items, later; and for each side, such as `whole`, the ids of the rules whose side it is. #}
{% macro lists(side, has_later) -%}
  {% set nothing = filtered("r.antecedent", "_each", "false") %}
  {% if has_later %}
  {{ nothing if side == "consequent" else "r.antecedent" }} AS items,
  {{ nothing if side == "antecedent" else "r.consequent" }} AS later
  {% else %}
  {{ "array_sort(" ~ joined("r.antecedent", "r.consequent") ~ ")" if side == "whole" else "r." ~ side }} AS items
  {% endif %}
{%- endmacro %}
SELECT {{ serial_number }} AS itemset, *
FROM (
  SELECT grp, items{{ ", later" if has_later }}
    {% for side in sides %}
    , array_agg(id) FILTER (WHERE side = {{ loop.index }}) AS {{ side }}
    {% endfor %}
  FROM (
    {% for side in sides %}
    {{ "UNION ALL" if not loop.first }}
    SELECT r.id, r.grp, {{ loop.index }} AS side, {{ lists(side, has_later) }} FROM {{ rules }} r
    {% endfor %}
  )
  GROUP BY grp, items{{ ", later" if has_later }}
)
