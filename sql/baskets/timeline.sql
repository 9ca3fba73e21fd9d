{# Each customer's baskets, in order. In: lines, span (--within, in microseconds, or none).
   Out: the keys, segment, weight, customer, other_customer (the same, in sound data), time,
     position    from 1; the parts of a basket that --by splits share one;
     follows     the first position for which this basket is a later one;
     is_counted  whether all that follows this basket is known, so that it is one of the N. #}
{% from "baskets/_keys.sql" import basket_of %}
WITH baskets AS (
  SELECT {{ basket_of(lines) }}, min(customer) AS customer, max(customer) AS other_customer, min(time) AS time
    {{ ", min(weight) AS weight" if "weight" in lines.extras }}
  FROM {{ lines }} l
  GROUP BY {{ basket_of(lines) }}
),
ordered AS (
  SELECT *, dense_rank() OVER (PARTITION BY customer ORDER BY time, {{ lines.keys | join(", ") }}) AS position
  FROM baskets
)
SELECT *,
  {% if span %}
  min(position) OVER (PARTITION BY customer ORDER BY time RANGE BETWEEN {{ span }} PRECEDING AND CURRENT ROW)
    AS follows,
  time + {{ span }} <= (SELECT max(time) FROM baskets) AS is_counted
  {% else %}
  position - 1 AS follows,
  position < max(position) OVER (PARTITION BY customer) AS is_counted
  {% endif %}
FROM ordered
