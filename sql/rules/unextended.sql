{# The itemsets with no frequent superset or, if is_closed, none that is as frequent.
   In: itemsets, supersets (one item longer), is_closed. #}
{% from "apriori/_search.sql" import toggled with context %}
SELECT s.*
FROM {{ itemsets }} s
ANTI JOIN (SELECT key, count, {{ explode("items") }} AS item FROM {{ supersets }}) larger
  ON {{ toggled("larger.key", "larger.item") }} = s.key{{ " AND larger.count = s.count" if is_closed }}
