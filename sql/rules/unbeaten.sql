{# The rules that no rule with a smaller antecedent matches in confidence.
   In: rules, itemsets, longest, depth: with 1 only one item is taken away, else any number. #}
{% from "apriori/_search.sql" import key_of, toggled with context %}
{% set product_type = wide_integer if search.largest_total >= 2 ** 31 else "BIGINT" %}
WITH generalised AS (
  SELECT r.antecedent, r.consequent, r.count, r.antecedent_count, x.items,
         {{ explode("x.items" if depth == 1 else countdown("pow(2, x.size)::BIGINT - 2")) }} AS taken
  FROM {{ rules }} r JOIN {{ itemsets }} x ON x.key = r.antecedent
  WHERE x.size > {{ depth }}
),
smaller AS (
  SELECT antecedent, consequent, count, antecedent_count,
  {% if depth == 1 %}
    {{ toggled("antecedent", "taken") }}
  {% else %}
    {# `taken` has a bit for each item of the antecedent. #}
    {% set key = namespace(sql="antecedent") %}
    {% for place in range(longest) %}
      {% set is_taken = "(taken & " ~ 2 ** place ~ ") > 0" %}
      {% set item = "CASE WHEN " ~ is_taken ~ " THEN " ~ key_of(element("items", place + 1)) ~ " ELSE 0 END" %}
      {% set key.sql = xor(key.sql, item) %}
    {% endfor %}
    {{ key.sql }}
  {% endif %}
    AS key
  FROM generalised
)
SELECT r.*
FROM {{ rules }} r
ANTI JOIN (
  SELECT s.antecedent, s.consequent
  FROM smaller s
  JOIN {{ itemsets }} x ON x.key = s.key
  JOIN {{ itemsets }} xy ON xy.key = {{ xor("s.key", "s.consequent") }}
  WHERE xy.count::{{ product_type }} * s.antecedent_count >= s.count::{{ product_type }} * x.count
) beaten ON beaten.antecedent = r.antecedent AND beaten.consequent = r.consequent
