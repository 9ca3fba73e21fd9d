{# From scores to a decision and probabilities. #}
{% from "bayes/_blocks.sql" import across, constant_in, first_class, highest, of_class, total %}

{# The Bayes decision rule: the class with the highest cost × probability. A tie, within rounding, goes to the first.
   In: lines of number, block, s0, s1, ... (log prior + log likelihoods).
   Adds: best (score), class, probability, share0, share1, ... (probabilities), and if asked, runner_up. #}
{% macro decided(scored, terms, with_runner_up) -%}
{% set blocks = terms.blocks %}
{% set merit, top = ("merit@", "top") if terms.costs else ("s@", "best") %}
(
  WITH weighed AS (
    SELECT *
    {% for slot in blocks.slots if terms.costs %}
      , s{{ slot }} + {{ constant_in(slot, terms.log_costs, blocks) }} AS merit{{ slot }}
    {% endfor %}
    FROM {{ scored }}
  ),
  topped AS (
    SELECT *, {{ highest("s@", blocks) }} AS best{{ ", %s AS top" % highest(merit, blocks) if terms.costs }}
    FROM weighed
  ),
  chosen AS (
    SELECT *, {{ first_class("%s >= %s - 1e-9 - abs(%s) * 1e-14" % (merit, top, top), blocks) }} AS class
    {# Odds against the likeliest class, which cannot all underflow. #}
    {% for slot in blocks.slots %}
      , exp(s{{ slot }} - best) AS odds{{ slot }}
    {% endfor %}
    FROM topped
  ),
  {% set rival = "CASE WHEN class <> %s THEN %s END" % ("block * %d + @" % blocks.width, merit) %}
  summed AS (
    SELECT *, {{ total("odds@", blocks) }} AS total
      {{ ", %s AS second" % highest(rival, blocks) if with_runner_up }}
    FROM chosen
  )
  SELECT *, {{ across("sum", of_class("class", "odds", blocks), blocks) }} / total AS probability
    {{ ", %s AS runner_up" % first_class(rival ~ " = second", blocks) if with_runner_up }}
  {% for slot in blocks.slots %}
    , odds{{ slot }} / total AS share{{ slot }}
  {% endfor %}
  FROM summed
)
{%- endmacro %}

{# One line for each row of `decided`: the columns that its blocks have in common, and p0, p1, ... #}
{% macro with_probabilities(columns, decisions, blocks) -%}
  {% if blocks.count == 1 %}
SELECT {{ columns }}{% for slot in blocks.slots %}, share{{ slot }} AS p{{ slot }}{% endfor +%}
FROM {{ decisions }}
  {% else %}
    {% set shares = [] %}
    {% for slot in blocks.slots %}{% set _ = shares.append("share%d" % slot) %}{% endfor %}
SELECT {{ columns }}{% for c in range(blocks.classes) %}, {{ element("shares", c + 1) }} AS p{{ c }}{% endfor +%}
FROM (
  SELECT {{ columns }}, flatten({{ list_ordered_by(list(shares), "block") }}) AS shares
  FROM {{ decisions }}
  GROUP BY ALL
)
  {% endif %}
{%- endmacro %}
