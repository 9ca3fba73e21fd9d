{# What the steps of Apriori share. Import `with context`: these read `search`, a Terms of steps.py. #}

{# An itemset's key is the XOR of its items' keys, so adding or removing an item is one XOR. #}
{% macro key_of(item) %}{{ hash64(item ~ " + " ~ search.salt) }}{% endmacro %}
{% macro toggled(key, item) %}{{ xor(key, key_of(item)) }}{% endmacro %}

{% set count_type = "INTEGER" if search.largest_total < 2 ** 31 else "BIGINT" %}

{% macro min_count(grp) -%}
  {% if search.min_counts | unique | list | length == 1 %}{{ search.min_counts[0] }}
  {%- else %}{{ element(list(search.min_counts), grp ~ " + 1") }}{% endif %}
{%- endmacro %}

{# A basket's traits are columns only where an option needs them. #}
{% macro weight_of(alias) %}{{ alias ~ ".weight" if "weight" in search.traits else "1" }}{% endmacro %}
{% macro focus_of(alias) %}{{ alias ~ ".focus" if "focus" in search.traits else "true" }}{% endmacro %}

{# Those of some counted pairs that meet their group's threshold. No itemset holds an item with its ancestor. #}
{% macro frequent_pairs(counts, items, kin) -%}
  SELECT c.root, c.item, i.grp, c.count::{{ count_type }} AS count, c.hits::{{ count_type }} AS hits
  FROM {{ counts }} c
  JOIN {{ items }} i ON i.id = c.root
  {% if kin %}
  ANTI JOIN {{ kin }} k ON k.root = c.root AND k.item = c.item
  {% endif %}
  WHERE c.hits >= {{ min_count("i.grp") }}
{%- endmacro %}
