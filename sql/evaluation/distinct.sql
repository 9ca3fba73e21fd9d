{# The source, with one of each set of rows that agree in their label and features. In: training. #}
SELECT * {{ without(["_sqlmine_copy"]) }}
FROM (
  SELECT *, row_number() OVER (
    PARTITION BY {{ training.label_sql }}{% for feature in training.features %}, {{ feature.sql }}{% endfor +%}
    {{ any_order(training.label_sql) }}
  ) AS _sqlmine_copy
  FROM {{ training.data }}
)
WHERE _sqlmine_copy = 1
