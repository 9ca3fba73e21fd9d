{# The training rows that have a label. In: training, features (by index), numbered.
   Out: number, class, id and grp (if there are such columns), f0, f1, ... #}
{% set group = training.group %}
SELECT {{ "s.number, " if numbered }}c.class{{ ", s.id" if training.id }}{{ ", s.grp" if group }}
  {%- for index in features %}, s.f{{ index }}{% endfor %}

FROM (
  SELECT {{ serial_number ~ " AS number, " if numbered }}{{ training.label_sql }} AS spelling
  {% if training.id %}
    , {{ training.id.sql }} AS id
  {% endif %}
  {% if group %}
    {% set hashed = shifted_right(hash64(group.sql), 1) ~ "::BIGINT" %}
    {% if group.has_gaps %}
    , CASE WHEN {{ group.sql }} IS NULL THEN -1 - {{ serial_number }} ELSE {{ hashed }} END AS grp
    {% else %}
    , {{ hashed }} AS grp
    {% endif %}
  {% endif %}
  {% for index, feature in features.items() %}
    , {{ feature.sql }} AS f{{ index }}
  {% endfor %}
  FROM {{ training.data }}
) s
JOIN {{ training.classes }} c ON c.spelling = s.spelling
