{# Rows in bins of one probability: that of the class `watched`, or if there is none, of the predicted class.
   In: outcomes (actual, class, p0, p1, ..., n), classes (how many), watched, bins.
   Out: probability (the mean), observed (the share that had that class), n, squared_error (the sum, of all classes). #}
{% from "classify/_sums.sql" import added %}
{% from "evaluation/_chances.sql" import with_chances %}
{% set candidate = "greatest(class, 0)" if watched is none else watched %}
{# A label that the model never saw was given no chance at all. #}
{% set squares = ["(actual >= %d)::INTEGER" % classes] %}
{% for c in range(classes) %}
  {% set gap = "(%s - (actual = %d)::INTEGER)" % (element("chances", c + 1), c) %}
  {% set _ = squares.append(gap ~ " * " ~ gap) %}
{% endfor %}
SELECT sum(n * chance) / sum(n) AS probability,
       sum(CASE WHEN is_right THEN n ELSE 0 END)::DOUBLE / sum(n) AS observed,
       sum(n)::BIGINT AS n,
       sum(n * squared_error) AS squared_error
FROM (
  SELECT n, {{ element("chances", candidate ~ " + 1") }} AS chance, actual = {{ candidate }} AS is_right,
         {{ added(squares) }} AS squared_error
  FROM {{ with_chances(outcomes, classes) }}
)
GROUP BY greatest(ceil(chance * {{ bins }} - 1e-9), 1)
