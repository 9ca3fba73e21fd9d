{# Where an item lies in a word. These read `packing`, a Packing of packing.py, and a row of the items. #}

{% macro place_of(item) %}({{ item }}.rank % {{ packing.items_per_word }}){% endmacro %}

{# A word goes by the number of its first item. #}
{% macro word_of(item) %}({{ item }}.id - {{ place_of(item) }}){% endmacro %}

{# Neighbouring items lie in different lanes, at the same offset. #}
{% macro flag_of(item) -%}
  {% set lane = place_of(item) ~ " % " ~ packing.lanes %}
  {% set offset = quotient(place_of(item), packing.lanes) %}
  (1::BIGINT << ({{ lane }} * {{ packing.lane_bits }} + {{ offset }})::INTEGER)
{%- endmacro %}
