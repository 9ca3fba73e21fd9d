{# The items on offer that a basket has already. What is bought next may be bought again.
   In: lines, items, offers_again. Out: basket, item. #}
SELECT l.basket, i.item FROM {{ lines }} l JOIN {{ items }} i ON i.label = l.label{{ " WHERE false" if offers_again }}
