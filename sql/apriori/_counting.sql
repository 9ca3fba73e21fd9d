{# What the steps of Apriori share.
   Import `with context`: these read blocks, min_counts, width, radix, salt, largest_total. #}

{% set count_type = "INTEGER" if largest_total is defined and largest_total < 2 ** 31 else "BIGINT" %}

{# An itemset's key is the XOR of its items' keys, so adding or removing an item is one XOR. #}
{% macro key_of(item) %}{{ hash64(item ~ " + " ~ salt) }}{% endmacro %}
{% macro toggled(key, item) %}{{ xor(key, key_of(item)) }}{% endmacro %}

{# Blocks of baskets: each is a column only when an option needs it. #}
{% macro blocks_of(alias) %}{% for block in blocks %}, {{ alias }}.{{ block }}{% endfor %}{% endmacro %}
{% macro same_block(a, b) -%}
  {% for block in blocks %} AND {{ a }}.{{ block }} = {{ b }}.{{ block }}{% endfor %}
{%- endmacro %}
{% macro group(alias) %}{{ alias ~ ".grp" if "grp" in blocks else "0::INTEGER" }}{% endmacro %}

{# Aggregates of n slots a row: all their baskets, and those that count towards the threshold. #}
{% macro total(n, alias) -%}
  {% set baskets = n ~ (" * " ~ alias ~ ".weight" if "weight" in blocks else "") %}
  {{- "count(*)" if baskets == "1" else "sum(" ~ baskets ~ ")" }}::BIGINT
{%- endmacro %}
{% macro hits(n, alias) -%}
  {{ total(n ~ (" * " ~ alias ~ ".focus::INTEGER" if "focus" in blocks else ""), alias) }}
{%- endmacro %}

{% macro min_count(grp) -%}
  {% if min_counts | unique | list | length == 1 %}{{ min_counts[0] }}
  {%- else %}{{ element(list(min_counts), grp ~ " + 1") }}{% endif %}
{%- endmacro %}

{# The join step: two itemsets that differ only in their last item, and the same stretch of baskets. #}
{% macro siblings(bitmaps) -%}
  {{ bitmaps }} a
  JOIN {{ bitmaps }} b ON b.parent = a.parent AND b.chunk = a.chunk{{ same_block("a", "b") }} AND b.item > a.item
{%- endmacro %}

{# Two items of one basket as one number. The rarer is the root. #}
{% macro pair_of(root, item) -%}
  ({{ root }}::{{ "INTEGER" if radix < 46000 else "BIGINT" }} * {{ radix }} + {{ item }})
{%- endmacro %}
{% macro root_of(pair) %}{{ quotient(pair, radix) }}::INTEGER{% endmacro %}
{% macro item_of(pair) %}({{ pair }} % {{ radix }})::INTEGER{% endmacro %}

{# A bitmap is cut into chunks of `width` bits, a row each. #}
{% macro chunk_of(position) %}{{ quotient(position, width) }}::BIGINT{% endmacro %}
{% macro bits_of(position) %}{{ bitmap_of(position ~ " % " ~ width, width) }}{% endmacro %}
