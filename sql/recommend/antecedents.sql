{# The distinct antecedents, numbered in order. In: applicable. Out: itemset, grp, items. #}
SELECT row_number() OVER (ORDER BY grp, antecedent) AS itemset, grp, antecedent AS items
FROM {{ applicable }}
GROUP BY grp, antecedent
