{# Two items as one number, which is quicker to store and to group by. These read `radix`. #}
{% macro pair_of(root, item) -%}
  ({{ root }}::{{ "INTEGER" if radix ** 2 < 2 ** 31 else "BIGINT" }} * {{ radix }} + {{ item }})
{%- endmacro %}
{% macro root_of(pair) %}{{ quotient(pair, radix) }}::INTEGER{% endmacro %}
{% macro item_of(pair) %}({{ pair }} % {{ radix }})::INTEGER{% endmacro %}

{# Without traits there is only one tier, which need not be stored. #}
{% set tier_column = ", tier" if search.traits else "" %}
