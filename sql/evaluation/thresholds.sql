{# Each class against the rest, as the threshold on its probability falls. The areas under the ROC curve and under
   the precision-recall curve add up over every threshold; the curves themselves keep only the end of each step.
   In: outcomes (actual, class, p0, p1, ..., n), classes (how many), steps.
   Out: class, threshold, false_positive_rate, recall, precise, roc_area, precision_area. #}
{% from "evaluation/_chances.sql" import with_chances %}
WITH levels AS (
  SELECT candidate AS class, threshold,
         sum(CASE WHEN actual = candidate THEN n ELSE 0 END)::DOUBLE AS own,
         sum(CASE WHEN actual = candidate THEN 0 ELSE n END)::DOUBLE AS others
  FROM (
    SELECT actual, n, {{ explode_numbered("chances", "candidate", "threshold") }}
    FROM {{ with_chances(outcomes, classes) }}
  )
  GROUP BY 1, 2
),
totals AS (
  SELECT class, all_own, all_rows - all_own AS all_others
  FROM (
    SELECT actual AS class, sum(n)::DOUBLE AS all_own, (sum(sum(n)) OVER ())::DOUBLE AS all_rows
    FROM {{ outcomes }}
    GROUP BY actual
  )
  WHERE all_own < all_rows
),
reached AS (
  SELECT *, sum(own) OVER falling AS found, sum(others) OVER falling AS false_alarms
  FROM levels
  WINDOW falling AS (PARTITION BY class ORDER BY threshold DESC ROWS UNBOUNDED PRECEDING)
)
SELECT class::INTEGER AS class,
       min(threshold) AS threshold,
       max(false_alarms) / all_others AS false_positive_rate,
       max(found) / all_own AS recall,
       max(found) / max(found + false_alarms) AS precise,
       sum(others * (found - own / 2)) / all_own / all_others AS roc_area,
       sum(own * found / (found + false_alarms)) / all_own AS precision_area
FROM reached
JOIN totals USING (class)
GROUP BY class, all_own, all_others, ceil({{ steps }} * (found / all_own + false_alarms / all_others) / 2)
