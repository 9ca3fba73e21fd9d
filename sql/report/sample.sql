{# A repeatable sample of training rows: the same share of every class, rounded up.
   In: samples, features (indexes), share. Out: number, class, f0, f1, ... #}
SELECT number, class{% for index in features %}, f{{ index }} AS f{{ loop.index0 }}{% endfor %}

FROM (
  SELECT number, class{% for index in features %}, f{{ index }}{% endfor %},
         row_number() OVER (PARTITION BY class ORDER BY {{ hash64("number") }}, number) AS place,
         count(*) OVER (PARTITION BY class) AS n
  FROM {{ samples }}
)
WHERE place <= ceil(n * {{ share }}::DOUBLE)
