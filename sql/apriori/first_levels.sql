{# Level 1 or 2, from the counts of count_pairs.sql. In: counts, size. Out: a level, as in next_level.sql. #}
{% from "apriori/_search.sql" import key_of, toggled with context %}
{% if size == 1 %}
SELECT {{ key_of("root") }} AS key, grp, {{ list(["root"]) }} AS items, count, hits
FROM {{ counts }}
WHERE item = root
{% else %}
SELECT {{ toggled(key_of("p.root"), "p.item") }} AS key, p.grp, {{ list(["p.root", "p.item"]) }} AS items,
       p.count, p.hits, {{ key_of("p.root") }} AS parent, r.hits AS parent_hits, p.item, p.root
FROM {{ counts }} p
JOIN {{ counts }} r ON r.root = p.root AND r.item = r.root
WHERE p.item < p.root
{% endif %}
