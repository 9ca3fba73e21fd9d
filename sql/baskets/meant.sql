{# The lines, with each item replaced by those that it stands for. In: lines, meanings. #}
SELECT
  {% for key in lines.keys %}l.{{ key }}, {% endfor %}
  {% for role in lines.extras %}{{ "CASE WHEN m.is_own THEN l.name END AS name" if role == "name" else "l." ~ role }}, {% endfor %}
  m.item
FROM {{ lines }} l
LEFT JOIN {{ meanings }} m ON m.spelling = l.item
