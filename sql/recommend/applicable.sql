{# What the rules and the bestsellers could offer to these baskets, each item on a row.
   In: rules (a RuleSet), held, uses_rules, uses_bestsellers, excluded (spellings), doubt.
   Out: grp, antecedent, item, score, confidence, lift, consequent_size. #}
{% from "recount/_baskets.sql" import same_group %}
{% from "recommend/_labels.sql" import group_labels, own_labels %}
WITH offers AS (
  SELECT g.grp, r.antecedent, {{ explode("r.consequent") }} AS item,
         {{ "r.count::DOUBLE / (r.antecedent_count + " ~ doubt ~ ")" if doubt else "r.confidence" }} AS score,
         r.confidence, r.lift, {{ length_of("r.consequent") }} AS consequent_size
  FROM {{ rules.rules }} r JOIN {{ held.groups }} g ON {{ same_group("r", "g", rules.by) }}
  WHERE {{ "true" if uses_rules else "false" }}
    AND {{ element("r.antecedent", 1) }} IN (SELECT label FROM {{ held.lines }})
  {% if uses_bestsellers %}
  UNION ALL
  SELECT grp, {{ filtered(list(["label"]), "_each", "false") }}, label, support, support, 1, 1
  FROM (
    SELECT g.grp, b.label, b.count::DOUBLE / s.total AS support
    FROM {{ rules.bestsellers }} b
    JOIN {{ rules.mined_groups }} s ON s.grp = b.grp
    JOIN {{ held.groups }} g ON {{ same_group("s", "g", rules.by) }}
    {% if rules.by %}
    {# A group that was never mined takes the bestsellers of all groups together. #}
    UNION ALL
    SELECT g.grp, b.label, b.count::DOUBLE / (SELECT sum(total) FROM {{ rules.groups }})
    FROM (SELECT label, sum(count) AS count FROM {{ rules.bestsellers }} GROUP BY label) b
    CROSS JOIN (
      SELECT g.grp FROM {{ held.groups }} g ANTI JOIN {{ rules.mined_groups }} s ON {{ same_group("s", "g", true) }}
    ) g
    {% endif %}
  )
  {% endif %}
)
SELECT *
FROM offers
WHERE item NOT IN ({{ group_labels(rules.vocabulary) }})
{% if excluded %}
  {# To exclude a group is to exclude its items. #}
  AND item::STRING NOT IN (
    SELECT spelling FROM {{ rules.vocabulary }} WHERE label IN ({{ own_labels(rules.vocabulary, excluded) }})
  )
{% endif %}
