{# Itemsets as users see them. In: named, groups, shape, with_places. #}
SELECT {{ "g.segment AS " ~ shape.by | name ~ "," if shape.by }}
       s.items, s.size::INTEGER AS size, s.count::BIGINT AS count, s.count::DOUBLE / g.total AS support
       {{ ", s.codes AS items_code" if shape.has_codes }}
       {{ ", s.place AS items_place" if with_places }}
FROM {{ named }} s
JOIN {{ groups }} g ON g.grp = s.grp
