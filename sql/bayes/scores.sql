{# Score rows: log prior + the sum of log likelihoods, for each class. A missing or wild value, an unseen
   category and an unseen word are skipped.
   In: rows, terms, joined (the categories that get a join each, and no lines), with_runner_up.
   Out: number, class, probability, best (score), skipped (values), runner_up (if asked), p0, p1, ... #}
{% from "bayes/_blocks.sql" import constant_in, in_blocks %}
{% from "bayes/_decision.sql" import decided, with_probabilities %}
{% from "bayes/_evidence.sql" import evidence, log_normal, value_of %}
{% from "bayes/_features.sql" import real %}
{% from "classify/_sums.sql" import added %}
{% set blocks, written_out = terms.blocks, terms.written_out %}
{% set has_number_lines = terms.normals and not written_out %}
{% set has_lines = has_number_lines or (terms.categories and not joined) or terms.grids or terms.texts %}

{% macro score(slot) -%}
  {% set logs = ["coalesce(e.l_%d, 0)" % slot] if has_lines else [] %}
  {% for index, normal in written_out.items() %}
    {% set log = log_normal("f%d" % index, real(normal.means[slot]), real(normal.variances[slot])) %}
    {% set _ = logs.append("coalesce(%s, 0)" % log) %}
  {% endfor %}
  {% for index in joined %}{% set _ = logs.append("coalesce(c%d.l_%d, 0)" % (index, slot)) %}{% endfor %}
  {{ constant_in(slot, terms.log_priors, blocks) }} + greatest({{ added(logs) }}, {{ real(terms.log_of_zero / 2) }})
{%- endmacro %}

{% macro values_used() -%}
  {% set used = ["coalesce(used, 0)"] if has_lines else [] %}
  {% for index in written_out %}
    {% set _ = used.append("(f%d IS NOT NULL)::INTEGER" % index) %}
  {% endfor %}
  {% for index in joined %}{% set _ = used.append("(c%d.l_0 IS NOT NULL)::INTEGER" % index) %}{% endfor %}
  {{ added(used) }}
{%- endmacro %}

WITH scored AS (
  SELECT r.number, r.block, {{ terms.numbers | length + terms.categories | length }} - {{ values_used() }} AS skipped
  {% for slot in blocks.slots %}
    , {{ score(slot) }} AS s{{ slot }}
  {% endfor %}
  FROM {{ in_blocks(rows, blocks) }} r
  {% if has_lines %}
  LEFT JOIN (
    SELECT number, block, count(*) - count(word) AS used
      {% for slot in blocks.slots %}, sum(l_{{ slot }}) AS l_{{ slot }}{% endfor +%}
    FROM {{ evidence(rows, terms, with_numbers=has_number_lines, with_categories=not joined) }}
    GROUP BY number, block
  ) e USING (number, block)
  {% endif %}
  {% for index in joined %}
  LEFT JOIN (
    SELECT value{% for slot in blocks.slots %}, l_{{ slot }}{% endfor +%}
    FROM {{ terms.tables["values"] }}
    WHERE feature = {{ index }}
  ) c{{ index }} ON c{{ index }}.value = {{ value_of(index, terms) }}
  {% endfor %}
)
{% set columns = "number, class, probability, best, skipped" ~ (", runner_up" if with_runner_up else "") %}
{{ with_probabilities(columns, decided("scored", terms, with_runner_up), blocks) }}
