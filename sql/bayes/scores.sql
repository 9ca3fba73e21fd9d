{# Score rows: log prior + the sum of log likelihoods, for each class. A missing value, an unseen
   category and an unseen word are skipped.
   In: rows, terms, with_logs.
   Out: number, class, probability, best (score), skipped (values), p0, p1, ..., and if asked, s0, s1, ... #}
{% from "bayes/_evidence.sql" import evidence %}
{% from "bayes/_features.sql" import real %}
{% from "bayes/_normal.sql" import log_normal %}
{% from "bayes/_scoring.sql" import decided %}
{% from "classify/_sums.sql" import added %}
{% set classes, written_out = terms.classes, terms.written_out %}
{% set has_number_lines = terms.normals and not written_out %}
{% set has_lines = has_number_lines or terms.counted or terms.texts %}

{% macro score(c) -%}
  {% set logs = [real(terms.log_prior(c))] + (["coalesce(e.l_%d, 0)" % c] if has_lines else []) %}
  {% for index, normal in written_out.items() %}
    {% set log = log_normal("f%d" % index, real(normal.means[c]), real(normal.variances[c])) %}
    {% set _ = logs.append("coalesce(%s, 0)" % log) %}
  {% endfor %}
  greatest({{ added(logs) }}, {{ real(terms.lowest_score) }})
{%- endmacro %}

{% macro values_used() -%}
  {% set used = ["coalesce(e.used, 0)"] if has_lines else [] %}
  {% for index in written_out %}
    {% set _ = used.append("(f%d IS NOT NULL)::INTEGER" % index) %}
  {% endfor %}
  {{ added(used) }}
{%- endmacro %}

WITH scored AS (
  SELECT r.number, {{ terms.normals | length + terms.counted | length }} - {{ values_used() }} AS skipped
  {% for c in classes %}
    , {{ score(c) }} AS s{{ c }}
  {% endfor %}
  FROM {{ rows }} r
  {% if has_lines %}
  LEFT JOIN (
    SELECT number, count(*) - count(word) AS used{% for c in classes %}, sum(l_{{ c }}) AS l_{{ c }}{% endfor +%}
    FROM {{ evidence(rows, terms, with_numbers=has_number_lines) }}
    GROUP BY number
  ) e ON e.number = r.number
  {% endif %}
)
SELECT number, class, probability, best, skipped{% for c in classes %}, p{{ c }}{{ ", s%d" % c if with_logs }}{% endfor +%}
FROM {{ decided("scored", classes) }}
