{# Lines whose items have lost their quotes. In: lines, others (their other columns), escapes (written, meant). #}
{% from "sources/_cells.sql" import in_quotes %}
SELECT {% for column in others %}l.{{ column }}, {% endfor %}
  CASE
    {% if escapes %}
    WHEN e.meant IS NOT NULL THEN trim(e.meant)
    {% endif %}
    WHEN {{ matches("l.item", in_quotes) }} THEN trim(substring(l.item, 2, length(l.item) - 2))
    ELSE l.item
  END AS item
FROM {{ lines }} l
{% if escapes %}
LEFT JOIN {{ escapes }} e ON e.written = l.item
{% endif %}
