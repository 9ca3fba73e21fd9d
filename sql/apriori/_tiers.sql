{# A slot stands for 1, 8, 64, ... baskets, so a weight of 19 takes two slots of 8 and three of 1.
   Its tier tells that power, and whether the baskets are hits. Import `with context`: these read `search`. #}

{% macro tier(power, focus) %}(2 * {{ power }} + ({{ focus }})::INTEGER)::TINYINT{% endmacro %}
{% macro weight_in(tier) %}(1::BIGINT << ({{ quotient(tier, 2) }} * {{ search.weight_bits }})::INTEGER){% endmacro %}
{% macro hit_weight_in(tier) %}({{ weight_in(tier) }} * ({{ tier }} % 2)){% endmacro %}

{# A row for each slot of some rows that have a weight and a focus. Out: `columns`, tier. #}
{% macro as_slots(rows, columns) -%}
  {% set units = quotient("weight", "unit") %}
  {% set digit -%}
    CASE WHEN unit = {{ search.weights[-1] }} THEN {{ units }} ELSE {{ units }} % {{ 2 ** search.weight_bits }} END
  {%- endset %}
  SELECT {{ columns }}, {{ tier("power", "focus") }} AS tier
  FROM (
    SELECT {{ columns }}, focus, power, {{ explode(countdown(digit)) }} AS copy
    FROM {{ rows }} weighted
    JOIN (SELECT {{ explode_numbered(list(search.weights), "power", "unit") }}) powers ON unit <= weight
  )
{%- endmacro %}

{# The same, quicker where every basket has a weight of 1. #}
{% macro baskets_as_slots(rows, columns) -%}
  {% if "weight" in search.traits %}
  {{ as_slots(rows, columns) }}
  {% else %}
  SELECT {{ columns }}, {{ tier("0", "focus") }} AS tier FROM {{ rows }} unweighted
  {% endif %}
{%- endmacro %}

{% macro position(has_tiers=true) -%}
  (row_number() OVER (PARTITION BY root{{ ", tier" if has_tiers }}{{ any_order("basket") }}) - 1)::INTEGER
{%- endmacro %}
