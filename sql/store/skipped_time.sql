{# On Spark: a time that the target's column would move, as the clocks go forward over it.
   In: rows, target, column. Out: that time, if any. #}
{% set time = (column | name) ~ "::TIMESTAMP_NTZ" %}
SELECT {{ time }}::STRING
FROM {{ rows }}
WHERE typeof((SELECT {{ column | name }} FROM {{ target }} LIMIT 1)) = 'timestamp'
  AND {{ time }}::TIMESTAMP_LTZ::TIMESTAMP_NTZ <> {{ time }}
LIMIT 1
