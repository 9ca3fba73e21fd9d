{# What the steps of Apriori share. Import `with context`: these read blocks, min_counts, width, salt. #}

{# An itemset's key is the XOR of its items' keys, so adding or removing an item is one XOR. #}
{% macro key_of(item) %}{{ hash64(item ~ " + " ~ salt) }}{% endmacro %}
{% macro toggled(key, item) %}{{ xor(key, key_of(item)) }}{% endmacro %}

{# Blocks of baskets: each is a column only when an option needs it. #}
{% macro blocks_of(alias) %}{% for block in blocks %}, {{ alias }}.{{ block }}{% endfor %}{% endmacro %}
{% macro same_block(a, b) %}{% for block in blocks %} AND {{ a }}.{{ block }} = {{ b }}.{{ block }}{% endfor %}{% endmacro %}
{% macro group(alias) %}{{ alias ~ ".grp" if "grp" in blocks else "0::INTEGER" }}{% endmacro %}

{# Aggregates of n slots a row: all their baskets, and those that count towards the threshold. #}
{% macro total(n, alias) %}sum({{ n }}{{ " * " ~ alias ~ ".weight" if "weight" in blocks }})::BIGINT{% endmacro %}
{% macro hits(n, alias) %}{{ total(n ~ (" * " ~ alias ~ ".focus::INTEGER" if "focus" in blocks else ""), alias) }}{% endmacro %}

{% macro min_count(grp) -%}
  {% if min_counts | unique | list | length == 1 %}{{ min_counts[0] }}
  {%- else %}{{ element(list(min_counts), grp ~ " + 1") }}{% endif %}
{%- endmacro %}

{# The join step: two itemsets that differ only in their last item, and the same stretch of baskets. #}
{% macro siblings(bitmaps) -%}
  {{ bitmaps }} a
  JOIN {{ bitmaps }} b ON b.parent = a.parent AND b.chunk = a.chunk{{ same_block("a", "b") }} AND b.item > a.item
{%- endmacro %}

{# Two items of one basket, the rarer first. #}
{% macro together(firsts, seconds) -%}
  {{ firsts }} a
  JOIN {{ seconds }} b ON b.slot = a.slot{{ same_block("a", "b") }} AND b.item > a.item
{%- endmacro %}

{# A bitmap is cut into chunks of `width` bits, a row each. #}
{% macro chunk_of(position) %}{{ quotient(position, width) }}::BIGINT{% endmacro %}
{% macro bits_of(position) %}{{ bitmap_of(position ~ " % " ~ width, width) }}{% endmacro %}
