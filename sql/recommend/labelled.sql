{# The lines of a new source, in the rules' own words. In: lines, spellings. Out: the lines, name, label. #}
SELECT l.*, s.name, s.label FROM {{ lines }} l LEFT JOIN {{ spellings }} s ON s.item = l.item
