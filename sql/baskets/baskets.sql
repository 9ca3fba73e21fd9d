{# A row for each basket. In: catalogue, keys, traits, named.
   Out: the keys, basket (a number), lines; as the traits need, segment, focus, and weight with what checks it. #}
{% from "baskets/_named.sql" import named_items %}
SELECT {{ keys | join(", ") }}, {{ serial_number }} AS basket, count(*) AS lines
  {% if "grp" in traits %}
  , segment
  {% endif %}
  {% if "weight" in traits %}
  , min(TRY_CAST(l.weight AS DOUBLE)) AS weight
  , max(TRY_CAST(l.weight AS DOUBLE)) AS highest_weight
  , bool_or(TRY_CAST(l.weight AS DOUBLE) IS NULL) AS lacks_weight
  {% endif %}
  {% if "focus" in traits %}
  , true
  {% for any_of in (named.containing | batch(1) | list) + [named.antecedent, named.consequent] if any_of %}
    AND coalesce(bool_or(item IN ({{ named_items(catalogue, any_of) }})), false)
  {% endfor %}
    AS focus
  {% endif %}
FROM {{ catalogue.lines }} l
GROUP BY {{ keys | join(", ") }}{{ ", segment" if "grp" in traits }}
