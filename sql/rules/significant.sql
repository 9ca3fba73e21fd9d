{# The rules that pass the test. A p-value is first multiplied by the penalty for rules of its size.
   In: rules, tests, alpha, penalties (by size, from 1), is_step_up. Out: the rules, with p_value (uncorrected). #}
WITH tested AS (
  SELECT r.*, t.p_value, t.p_value * {{ element(list(penalties), "r.size") }} AS penalised
  FROM {{ rules }} r
  JOIN {{ tests }} t USING (grp, count, antecedent_count, consequent_count)
),
{# The slack keeps a p-value that equals its bound, whichever way it was rounded. #}
{% set bound = "'%s'::DOUBLE * (1 + 1e-9)" % alpha %}
passing AS (
  {% if is_step_up %}
  SELECT *, max(CASE WHEN penalised <= {{ bound }} * place THEN penalised END) OVER (PARTITION BY grp) AS highest
  FROM (SELECT *, count(*) OVER (PARTITION BY grp ORDER BY penalised) AS place FROM tested)
  {% else %}
  SELECT *, 1 AS place, {{ bound }} AS highest FROM tested
  {% endif %}
)
SELECT * {{ without(["penalised", "place", "highest"]) }} FROM passing WHERE penalised <= highest
