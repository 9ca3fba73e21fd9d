{# Classes come in blocks, so that the SQL is short however many there are. A row has a line for each `block`,
   with a column for each slot: s0, s1, ... Most models have one block, and there a slot is a class. #}
{% from "bayes/_features.sql" import real %}
{% from "classify/_sums.sql" import added %}

{% macro class_in(slot, blocks) -%}
  {{ slot if blocks.count == 1 else "(block * %d + %d)" % (blocks.width, slot) }}
{%- endmacro %}

{# Of a number for each class, the one for this slot. #}
{% macro constant_in(slot, numbers, blocks) -%}
  {% set literals = [] %}
  {% for number in blocks.in_slot(slot, numbers) %}{% set _ = literals.append(real(number)) %}{% endfor %}
  {{- literals[0] if blocks.count == 1 else element(list(literals), "block + 1") -}}
{% endmacro %}

{# Of the columns NAME0, NAME1, ..., that of the given class, or 0 if it is in another block. #}
{% macro of_class(class, name, blocks) -%}
  CASE {{ class }}{{ " - block * %d" % blocks.width if blocks.count > 1 }}
    {%- for slot in blocks.slots %} WHEN {{ slot }} THEN {{ name }}{{ slot }}{% endfor %} ELSE 0 END
{%- endmacro %}

{# An aggregate over the blocks of one row. #}
{% macro across(aggregate, value, blocks) -%}
  {{ value if blocks.count == 1 else "%s(%s) OVER (PARTITION BY number)" % (aggregate, value) }}
{%- endmacro %}

{# The same over all classes, of a pattern in which @ stands for the slot. #}
{% macro highest(pattern, blocks) -%}
  {% set values = [] %}
  {% for slot in blocks.slots %}{% set _ = values.append(pattern | replace("@", slot)) %}{% endfor %}
  {{- across("max", "greatest(%s)" % values | join(", "), blocks) -}}
{% endmacro %}
{% macro total(pattern, blocks) -%}
  {% set values = [] %}
  {% for slot in blocks.slots %}{% set _ = values.append(pattern | replace("@", slot)) %}{% endfor %}
  {{- across("sum", added(values), blocks) -}}
{% endmacro %}
{% macro first_class(condition, blocks) -%}
  {% set first -%}
    CASE{% for slot in blocks.slots %} WHEN {{ condition | replace("@", slot) }} THEN {{ class_in(slot, blocks) }}
    {%- endfor %} END
  {%- endset %}
  {{- across("min", first, blocks) -}}
{% endmacro %}

{# Each row once for each block. #}
{% macro in_blocks(rows, blocks) -%}
  (SELECT *, {{ 0 if blocks.count == 1 else explode(list(range(blocks.count))) }} AS block FROM {{ rows }})
{%- endmacro %}
