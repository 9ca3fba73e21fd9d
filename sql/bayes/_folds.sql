{# The evidence of training rows, from a model without their fold: the row itself, or else its group.
   Each macro subtracts the fold from the model's sums, and gives lines of number, actual, block, l_0, l_1, ... #}
{% from "bayes/_blocks.sql" import class_in %}
{% from "bayes/_evidence.sql" import log_normal, log_share %}
{% from "bayes/_features.sql" import real %}

{# The sum of a value over the fold's lines that have the same keys. A row that is alone has one such line. #}
{% macro in_fold(value, keys, grouped) -%}
  {{ "sum(%s) OVER (PARTITION BY grp, %s)" % (value, keys) if grouped else "(%s)" % value }}
{%- endmacro %}

{% macro if_in(slot, blocks, value) -%}
  CASE WHEN actual = {{ class_in(slot, blocks) }} THEN {{ value }} ELSE 0 END
{%- endmacro %}

{# For the values that the fold leaves: n (NULL if there are none), and the sums of their gaps from the old mean,
   and of the squares of those gaps. #}
{% macro remainder_of(name, is_counted, grouped) -%}
  {% set gap = "(value - mean_%s)" % name %}
  nullif(n_{{ name }} - {{ in_fold(is_counted, "feature, block", grouped) }}, 0) AS left_{{ name }},
  -{{ in_fold("%s * %s" % (is_counted, gap), "feature, block", grouped) }} AS gaps_{{ name }},
  n_{{ name }} * variance_{{ name }}
    - {{ in_fold("%s * %s * %s" % (is_counted, gap, gap), "feature, block", grouped) }} AS squares_{{ name }}
{%- endmacro %}

{% macro new_moments(name) -%}
  {% set shift = "(gaps_%s / left_%s)" % (name, name) %}
  mean_{{ name }} + {{ shift }} AS new_mean_{{ name }},
  squares_{{ name }} / left_{{ name }} - {{ shift }} * {{ shift }} AS new_variance_{{ name }}
{%- endmacro %}

{# Lines with value, least_variance, and n_, mean_ and variance_ of each slot and of `all`. #}
{% macro of_normals(lines, blocks, grouped) -%}
SELECT number, actual, block
{% for slot in blocks.slots %}
  {# A class with no values takes the moments of all. #}
  {% set mean = "coalesce(new_mean_%d, new_mean_all)" % slot %}
  {% set variance = "greatest(coalesce(new_variance_%d, new_variance_all), least_variance)" % slot %}
  , {{ log_normal("value", mean, variance) }}
{% endfor %}
FROM (
  SELECT *, {{ new_moments("all") }}{% for slot in blocks.slots %}, {{ new_moments(slot) }}{% endfor +%}
  FROM (
    SELECT *, {{ remainder_of("all", "1", grouped) }}
    {% for slot in blocks.slots %}
      , {{ remainder_of(slot, if_in(slot, blocks, 1), grouped) }}
    {% endfor %}
    FROM {{ lines }}
  )
)
{# Otherwise the other rows hold one value, and the feature is skipped. #}
WHERE new_variance_all > variance_all * 1e-12
{%- endmacro %}

{# Lines of likelihoods.sql, each with how many `times` the row has the value. What only the fold has is unseen. #}
{% macro of_counts(lines, terms, grouped, is_text) -%}
{% set blocks = terms.blocks %}
{% macro in_feature(value) -%}
  {% if is_text and not grouped %}sum({{ value }}) OVER (PARTITION BY number, block)
  {%- else %}{{ in_fold(value, "feature, block", grouped) }}{% endif %}
{%- endmacro %}
SELECT number, actual, block
{% for slot in blocks.slots %}
  , times * {{ log_share("left_%d" % slot, "total_left_%d" % slot, "different_left", terms.method.alpha) }}
{% endfor %}
FROM (
  {% set vanished = in_feature("CASE WHEN seen_left = 0 THEN times / seen ELSE 0 END") %}
  SELECT *, different - round({{ vanished }}) AS different_left
  {% for slot in blocks.slots %}
    , total_{{ slot }} - {{ in_feature(if_in(slot, blocks, "times")) }} AS total_left_{{ slot }}
  {% endfor %}
  FROM (
    SELECT *, seen - {{ in_fold("times", "feature, block, value", grouped) }} AS seen_left
    {% for slot in blocks.slots %}
      , n_{{ slot }} - {{ in_fold(if_in(slot, blocks, "times"), "feature, block, value", grouped) }} AS left_{{ slot }}
    {% endfor %}
    FROM {{ lines }}
  )
)
WHERE seen_left > 0
{%- endmacro %}

{# For each point that a group has, and each slot: how many of its rows are there (own_), how many it has in all
   (own_total_), and what those at its other points add to the density (own_around_). #}
{% macro kernels_of_groups(lines, blocks) -%}
(
  WITH held AS (
    SELECT grp, feature, block, value, place
    {% for slot in blocks.slots %}
      , width_{{ slot }}, sum({{ if_in(slot, blocks, 1) }}) AS own_{{ slot }}
    {% endfor %}
    FROM {{ lines }}
    GROUP BY ALL
  )
  SELECT grp, feature, block, a.value
  {% for slot in blocks.slots %}
    {% set gap = "((a.place - b.place) / b.width_%d)" % slot %}
    , max(a.own_{{ slot }}) AS own_{{ slot }}
    , sum(b.own_{{ slot }}) AS own_total_{{ slot }}
    , sum(CASE WHEN b.own_{{ slot }} > 0 AND a.place <> b.place
               THEN b.own_{{ slot }} * exp(-0.5e0 * {{ gap }} * {{ gap }}) ELSE 0 END) AS own_around_{{ slot }}
  {% endfor %}
  FROM held a
  JOIN held b USING (grp, feature, block)
  GROUP BY grp, feature, block, a.value
)
{%- endmacro %}

{# Lines with a point's place, the log density of all classes there (pooled), and for each slot: n_ (at the point),
   around_ (the kernels of the other points), total_ and width_. #}
{% macro of_kernels(lines, terms, grouped) -%}
{% set blocks = terms.blocks %}
SELECT number, actual, block
{% for slot in blocks.slots %}
  {% set own = "own_%d" % slot if grouped else if_in(slot, blocks, 1) %}
  {% set total = "(total_%d - %s)" % (slot, "own_total_%d" % slot if grouped else own) %}
  {% set around = "around_%d" % slot %}
  {% if grouped %}
    {# What rounding leaves of the group's own kernels would give its class away. #}
    {% set rest = "%s - own_%s" % (around, around) %}
    {% set around = "CASE WHEN %s > %s * 1e-13 THEN %s ELSE 0 END" % (rest, around, rest) %}
  {% endif %}
  , CASE WHEN {{ total }} = 0 THEN pooled
         ELSE ln(({{ around }} + (n_{{ slot }} - {{ own }})) / {{ total }} + {{ real(terms.tiny) }})
              - ln(width_{{ slot }}) END
{% endfor %}
FROM {{ lines }} l
{% if grouped %}
JOIN {{ kernels_of_groups(lines, blocks) }} g USING (grp, feature, block, value)
{% endif %}
{%- endmacro %}
