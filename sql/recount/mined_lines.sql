{# The lines that are mined, with their labels. In: catalogue. #}
SELECT l.*, i.label FROM {{ catalogue.lines }} l LEFT JOIN {{ catalogue.items }} i ON i.item = l.item
