{# The items to mine, with an upper bound on their hits, and the sides of a rule that they may be on.
   In: catalogue, lines, traits, named, is_sequence. Out: grp, item, label, code, hits, may_precede, may_follow. #}
{% from "baskets/_named.sql" import named_items %}
{% macro allowed(spellings, side) -%}
  {{ side if is_sequence else "true" }}{{ " AND i.item IN (" ~ named_items(catalogue, spellings) ~ ")" if spellings }}
{%- endmacro %}
SELECT *
FROM (
  SELECT {{ "t.grp" if "grp" in traits else "0" }} AS grp, i.item, i.label, i.code,
         {{ "t.hits" if traits else "i.lines" }} AS hits,
         {{ allowed(named.antecedent, "NOT i.is_later") }} AS may_precede,
         {{ allowed(named.consequent, "i.is_later") }} AS may_follow
  FROM {{ catalogue.items }} i
  {% if traits %}
  JOIN (
    SELECT {{ "grp, " if "grp" in traits }}item, sum({{ "weight" if "weight" in traits else "1" }})::BIGINT AS hits
    FROM {{ lines }}
    {{ "WHERE focus" if "focus" in traits }}
    GROUP BY ALL
  ) t ON t.item = i.item
  {% endif %}
  {% if named.exclude_items %}
  WHERE i.item NOT IN ({{ named_items(catalogue, named.exclude_items) }})
  {% endif %}
)
WHERE may_precede OR may_follow
