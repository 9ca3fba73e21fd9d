{# The highest confidence or lift, as a numerator and a denominator. In: rules, groups, of. #}
SELECT numerator, denominator
FROM (
  SELECT count::{{ wide_integer }}{{ " * total" if of == "lift" }} AS numerator,
         antecedent_count::{{ wide_integer }}{{ " * consequent_count" if of == "lift" }} AS denominator
  FROM {{ rules }} r JOIN {{ groups }} g ON g.grp = r.grp
)
ORDER BY numerator::DOUBLE / denominator::DOUBLE DESC
LIMIT 1
