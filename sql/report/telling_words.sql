{# The words that are likeliest in one class, against the other classes together.
   In: likelihoods, number (the class's), shares (of each other class, among them), limit.
   Out: value, own, others (its likelihoods). #}
SELECT value, own, others
FROM (
  SELECT value, exp(l_{{ number }}) AS own,
         0{% for c, share in shares.items() %} + {{ share }}::DOUBLE * exp(l_{{ c }}){% endfor %} AS others
  FROM {{ likelihoods }}
)
WHERE own > others
ORDER BY others / own ASC, own DESC, value ASC
LIMIT {{ limit }}
