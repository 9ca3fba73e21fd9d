{# One number's moments in each class that has values of it.
   In: samples, feature (index). Out: n, mean, variance, low, high. #}
{% set x = "f" ~ feature %}
SELECT count(*) AS n, avg({{ x }}) AS mean, var_pop({{ x }}) AS variance, min({{ x }}) AS low, max({{ x }}) AS high
FROM {{ samples }}
WHERE {{ x }} IS NOT NULL
GROUP BY class
ORDER BY class
