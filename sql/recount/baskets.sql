{# A row for each basket. In: lines, keys, roles (the columns that the lines have).
   Out: the keys, segment, basket, weight (NULL unless it is one whole number). #}
{% set weight = "TRY_CAST(l.weight AS DOUBLE)" %}
SELECT {{ keys | join(", ") }}, {{ "segment" if "segment" in roles else "0 AS segment" }},
  {{ serial_number }} AS basket,
  {% if "weight" in roles %}
  CASE WHEN count({{ weight }}) = count(*) AND min({{ weight }}) = max({{ weight }})
        AND min({{ weight }}) BETWEEN 0 AND 1e12 AND min({{ weight }}) % 1 = 0
       THEN min({{ weight }})::BIGINT END AS weight
  {% else %}
  1::BIGINT AS weight
  {% endif %}
FROM {{ lines }} l
GROUP BY {{ keys | join(", ") }}{{ ", segment" if "segment" in roles }}
