{# Drops each offer whose item is offered better by its antecedent less one item: a basket with the one has the other.
   In: numbered, antecedents. Out: the columns of numbered. #}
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
  SELECT o.offer
  FROM {{ numbered }} o
  JOIN parents p ON p.itemset = o.itemset
  JOIN {{ numbered }} general ON general.itemset = p.parent AND general.item = o.item
  WHERE general.score > o.score
     OR (general.score = o.score AND general.consequent_size <= o.consequent_size AND general.lift >= o.lift)
)
SELECT o.* FROM {{ numbered }} o ANTI JOIN beaten ON beaten.offer = o.offer
