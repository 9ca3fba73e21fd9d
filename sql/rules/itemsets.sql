{# The itemsets that were asked for. In: itemsets, supersets (one item longer), options, named. #}
{% from "apriori/_counting.sql" import toggled with context %}
{% from "rules/_conditions.sql" import containing %}
SELECT s.*
FROM {{ itemsets }} s
{% if options.closed or options.maximal %}
ANTI JOIN (SELECT key, count, {{ explode("items") }} AS item FROM {{ supersets }}) larger
  ON {{ toggled("larger.key", "larger.item") }} = s.key{{ " AND larger.count = s.count" if options.closed }}
{% endif %}
WHERE true{{ containing("s.items", named.containing) }}
