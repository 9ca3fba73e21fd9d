{# The lines, with each item replaced by those that it stands for. In: lines, meanings. #}
SELECT l.* {{ without(["item", "name"] if "name" in lines.extras else ["item"]) }}, m.item
FROM {{ lines }} l
LEFT JOIN {{ meanings }} m ON m.spelling = l.item
