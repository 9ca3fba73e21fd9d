{# Each basket's frequent items, as bits of a few words. A repeated line sets the same bit.
   In: lines, items, packing. Out: basket, word, weight and focus if in use, mask. #}
{% from "apriori/dense/_words.sql" import flag_of, word_of with context %}
SELECT l.basket, i.word{% for trait in search.traits if trait != "grp" %}, l.{{ trait }}{% endfor %},
       bit_or(i.flag) AS mask
FROM {{ lines }} l
JOIN (SELECT grp, item, {{ word_of("i") }} AS word, {{ flag_of("i") }} AS flag FROM {{ items }} i) i
  ON i.item = l.item{{ " AND i.grp = l.grp" if "grp" in search.traits }}
GROUP BY ALL
