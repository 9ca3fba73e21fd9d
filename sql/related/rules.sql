{# Partners as pair rules. In: partners, counts (of count_pairs.sql), groups, is_negative.
   Out: the columns of rules/wanted.sql, rank, and for substitutes, expected. #}
{% from "apriori/_search.sql" import key_of with context %}
WITH singles AS (SELECT root, grp, count FROM {{ counts }} WHERE item = root)
SELECT {{ key_of("p.item") }} AS antecedent, {{ key_of("p.partner") }} AS consequent, x.grp, 2 AS size, p.count,
       x.count AS antecedent_count, y.count AS consequent_count, p.rank::INTEGER AS rank
       {{ ", x.count::DOUBLE * y.count / g.total AS expected" if is_negative }}
FROM {{ partners }} p
JOIN singles x ON x.root = p.item
JOIN singles y ON y.root = p.partner
JOIN {{ groups }} g ON g.grp = x.grp
