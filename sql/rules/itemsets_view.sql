{# Itemsets as users see them. In: named, groups, by. #}
SELECT {{ "g.segment AS " ~ by | name ~ ", " if by }}s.items, s.size::INTEGER AS size, s.count::BIGINT AS count, s.count / g.total AS support
FROM {{ named }} s
JOIN {{ groups }} g ON g.grp = s.grp
