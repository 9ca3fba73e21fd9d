{# Every measure of a rule X -> Y, defined once, from four counts as doubles: xy baskets hold both
   sides, x the antecedent, y the consequent, of n in all. To add a measure, add a line. #}

{# x / 0 is infinite, and 0 / 0 is undefined: NULL. #}
{% macro ratio(a, b) -%}
  CASE WHEN {{ b }} <> 0 THEN ({{ a }}) / ({{ b }}) WHEN {{ a }} > 0 THEN 'inf'::DOUBLE END
{%- endmacro %}

{% set excess = "(xy * n - x * y)" %}
{% set spread = "(x * y * (n - x) * (n - y))" %}
{% set agree = "(xy * (n - x - y + xy))" %}
{% set differ = "((x - xy) * (y - xy))" %}

{% set usual = {
  "support": "xy / n",
  "confidence": "xy / x",
  "lift": "xy * n / (x * y)",
  "leverage": excess ~ " / (n * n)",
  "conviction": "CASE WHEN xy = x THEN 'inf'::DOUBLE ELSE x * (n - y) / (n * (x - xy)) END",
} %}

{% set further = {
  "coverage": "x / n",
  "jaccard": "xy / (x + y - xy)",
  "cosine": "xy / sqrt(x * y)",
  "kulczynski": "(xy / x + xy / y) / 2",
  "imbalance": "abs(x - y) / (x + y - xy)",
  "certainty": ratio(excess, "x * (n - y)"),
  "added_value": excess ~ " / (x * n)",
  "phi": ratio(excess, "sqrt" ~ spread),
  "odds_ratio": ratio(agree, differ),
  "yule_q": ratio(agree ~ " - " ~ differ, agree ~ " + " ~ differ),
  "chi_squared": ratio("n * " ~ excess ~ " * " ~ excess, spread),
  "zhang": ratio(excess, "greatest(xy * (n - x), x * (y - xy))"),
} %}

{% set formulas = dict(usual, **further) %}

{# The four counts, from a rule's columns and N. #}
{% macro counts(total) -%}
  count::DOUBLE AS xy, antecedent_count::DOUBLE AS x, consequent_count::DOUBLE AS y, {{ total }}::DOUBLE AS n
{%- endmacro %}

{% macro measured(names) -%}
  {% for name in names %}, {{ formulas[name] }} AS {{ name }}{% endfor %}
{%- endmacro %}
