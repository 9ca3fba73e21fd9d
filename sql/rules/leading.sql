{# The results that can be among the first n, found from counts alone so that only they need names.
   In: results, groups, is_rules, sort, n. #}
{% from "rules/_measures.sql" import counts, formulas %}
{% set score = "-p_value" if sort == "p_value" else formulas[sort] if is_rules and sort in formulas else "size" if sort == "size" else "count" %}
{% set scored %}(
  SELECT *, coalesce({{ score }}, '-inf'::DOUBLE) AS score
  FROM (
    SELECT r.*{{ ", " ~ counts("g.total") if is_rules }}
    FROM {{ results }} r JOIN {{ groups }} g ON g.grp = r.grp
  )
){% endset %}
{% set order = ["grp", "score", "count"] if by else ["score", "count"] %}
SELECT {{ columns | join(", ") }}
FROM {{ scored }} r
SEMI JOIN (
  SELECT {{ order | join(", ") }} FROM {{ scored }} ORDER BY {{ "grp, " if by }}score DESC, count DESC LIMIT {{ n }}
) first USING ({{ order | join(", ") }})
