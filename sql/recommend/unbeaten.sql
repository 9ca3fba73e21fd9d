{# Drops each offer whose item is offered better by its antecedent less one item: a basket with the one has the other.
   In: ranked, antecedents. Out: rank, itemset, item. #}
WITH elements AS (
  SELECT itemset, {{ hash64("label") }} AS key
  FROM (SELECT itemset, {{ explode("items") }} AS label FROM {{ antecedents }})
),
{# An itemset's key is the XOR of its items' keys, so its parents are one XOR away. The lists confirm them. #}
keyed AS (
  SELECT a.*, coalesce(k.key, 0) AS key
  FROM {{ antecedents }} a
  LEFT JOIN (SELECT itemset, bit_xor(key) AS key FROM elements GROUP BY itemset) k ON k.itemset = a.itemset
),
parents AS (
  SELECT child.itemset, parent.itemset AS parent
  FROM keyed child
  JOIN elements e ON e.itemset = child.itemset
  JOIN keyed parent ON parent.grp = child.grp AND parent.key = {{ xor("child.key", "e.key") }}
  WHERE {{ has_all("child.items", "parent.items") }}
),
beaten AS (
  SELECT o.rank
  FROM {{ ranked }} o
  JOIN parents p ON p.itemset = o.itemset
  JOIN {{ ranked }} general ON general.itemset = p.parent AND general.item = o.item AND general.rank < o.rank
)
SELECT o.rank, o.itemset, o.item FROM {{ ranked }} o ANTI JOIN beaten ON beaten.rank = o.rank
