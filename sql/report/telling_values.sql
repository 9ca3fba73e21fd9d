{# The values whose likelihood differs most between classes.
   In: likelihoods, classes (numbers), limit. Out: value, and p_c for each class c. #}
SELECT value{% for c in classes %}, exp(l_{{ c }}) AS p_{{ c }}{% endfor %}

FROM {{ likelihoods }}
ORDER BY greatest(0{% for c in classes %}, exp(l_{{ c }}){% endfor %})
         - least(1{% for c in classes %}, exp(l_{{ c }}){% endfor %}) DESC, value
LIMIT {{ limit }}
