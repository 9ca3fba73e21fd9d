{# The results that can be among the first n shown, found without names. In: scored, by, n. #}
{% set order = ["grp", "score", "count"] if by else ["score", "count"] %}
SELECT * {{ without(["score"]) }}
FROM {{ scored }} r
SEMI JOIN (
  SELECT {{ order | join(", ") }} FROM {{ scored }} ORDER BY {{ "grp, " if by }}score DESC, count DESC LIMIT {{ n }}
) first USING ({{ order | join(", ") }})
