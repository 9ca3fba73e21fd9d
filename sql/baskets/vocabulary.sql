{# Each way to write an item (as in the source, or as shown), and the labels that it stands for.
   Where one item's code is another's name, the name wins: it is what the user sees.
   In: items, meanings. Out: spelling, label, code, is_group, is_own. #}
SELECT label::STRING AS spelling, label, code, is_group, true AS is_own
FROM {{ items }}
{% if meanings %}
UNION
SELECT m.spelling::STRING, i.label, i.code, i.is_group, m.is_own
FROM {{ meanings }} m JOIN {{ items }} i ON i.item = m.item
WHERE m.spelling::STRING NOT IN (SELECT label::STRING FROM {{ items }})
UNION
SELECT own.label::STRING, i.label, i.code, i.is_group, m.is_own
FROM {{ meanings }} m
JOIN {{ items }} i ON i.item = m.item
JOIN {{ meanings }} self ON self.spelling = m.spelling AND self.is_own
JOIN {{ items }} own ON own.item = self.item
{% else %}
UNION ALL
SELECT item::STRING, label, code, is_group, true FROM {{ items }}
WHERE item::STRING NOT IN (SELECT label::STRING FROM {{ items }})
{% endif %}
