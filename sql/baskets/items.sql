{# Every item; an empty one is none. In: lines, is_text. Out: item, label, code, is_group, is_later, lines. #}
{% set shown = "item::STRING" if is_text else "item" %}
SELECT item, {{ shown }} AS label, {{ shown }} AS code, false AS is_group, false AS is_later, lines
FROM (SELECT item, count(*) AS lines FROM {{ lines }} GROUP BY item)
{% if is_text %}
{# Without the count in it, DuckDB would test every line before it groups them. #}
WHERE CASE WHEN lines > 0 AND ascii(item::STRING) BETWEEN 33 AND 126 THEN true
           ELSE length({{ stripped("item::STRING") }}) > 0 END
{% else %}
WHERE item IS NOT NULL
{% endif %}
