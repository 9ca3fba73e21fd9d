{# How DuckDB spells what engines spell differently. These macros are in scope in every template. #}

{% macro quote_name(name) %}"{{ name | replace('"', '""') }}"{% endmacro %}
{% macro quote_text(value) -%}
  '{{ value | string | replace("'", "''") | replace("\x00", "' || chr(0) || '") }}'
{%- endmacro %}

{# Follows a star. #}
{% macro without(columns) %}EXCLUDE ({{ columns | join(", ") }}){% endmacro %}

{# Ends a subquery that the planner must not take apart, lest it join in an order that multiplies the rows. #}
{% set join_first = "OFFSET 0" %}

{# Numbers #}
{% set wide_integer = "HUGEINT" %}
{% macro quotient(a, b) %}({{ a }} // {{ b }}){% endmacro %}
{# Unsigned, so that DuckDB knows its range, and can count by it in an array. #}
{% macro remainder(a, b, is_narrow) %}({{ a }}::{{ "UINTEGER" if is_narrow else "UBIGINT" }} % {{ b }}){% endmacro %}
{% macro log_factorial(n) %}lgamma({{ n }} + 1){% endmacro %}
{% macro is_finite(x) %}isfinite({{ x }}){% endmacro %}
{% macro quartiles(x) %}quantile_cont({{ x }}, [0.25, 0.5, 0.75]){% endmacro %}
{% macro double_text(x) %}{{ x }}::STRING{% endmacro %}

{# A different number for each row, in runs without gaps. #}
{% set serial_number = "(row_number() OVER () - 1)" %}
{% set serial_has_no_gaps = true %}

{# For a window whose order does not matter. #}
{% macro any_order(column) %}{% endmacro %}

{# 64-bit keys and bitmaps #}
{% macro hash64(x) %}hash({{ x }}){% endmacro %}
{% macro xor(a, b) %}xor({{ a }}, {{ b }}){% endmacro %}
{% macro shifted_right(value, bits) %}({{ value }} >> {{ bits }}){% endmacro %}
{# An aggregate: NULL if every position is. #}
{% macro bitmap_of(position, length) -%}
  bitstring_agg({{ position }}, 0, {{ (length + 7) // 8 * 8 - 1 }})
{%- endmacro %}
{# Bitmaps that are ANDed must be equally long, and the shorter the quicker. #}
{% macro shortened(bitmap, length) %}({{ bitmap }}::BLOB)[1:({{ length }} + 7) // 8]::BIT{% endmacro %}

{# Lists. Positions count from 1. #}
{% set has_quick_lists = true %}
{% macro list(values) %}[{{ values | join(", ") }}]{% endmacro %}
{% macro empty_list(type) %}[]::{{ type }}[]{% endmacro %}
{% macro length_of(values) %}len({{ values }}){% endmacro %}
{% macro element(values, position) %}({{ values }})[{{ position }}]{% endmacro %}
{% macro largest(values) %}list_max({{ values }}){% endmacro %}
{% macro joined(a, b) %}list_concat({{ a }}, {{ b }}){% endmacro %}
{% macro sorted_list(value) %}list_sort(list({{ value }}), 'ASC'){% endmacro %}
{% macro set_of(value) %}list_distinct(list({{ value }})){% endmacro %}
{% macro list_ordered_by(value, key) %}list({{ value }} ORDER BY {{ key }} ASC){% endmacro %}
{% macro highest_values(value, count) %}max({{ value }}, {{ count }}){% endmacro %}
{% macro all_but_last(values) %}array_pop_back({{ values }}){% endmacro %}
{% macro filtered(values, name, condition) %}list_filter({{ values }}, lambda {{ name }}: {{ condition }}){% endmacro %}
{# list_has_all builds a hash set for each row, which is many times slower for short lists. #}
{% macro has_all(values, wanted) -%}
  (len({{ filtered(wanted, "_each", "NOT list_contains(" ~ values ~ ", _each)") }}) = 0)
{%- endmacro %}
{% macro countdown(n) %}range({{ n }}, 0, -1){% endmacro %}
{% macro fold(values, start, total, value, step) -%}
  list_reduce({{ values }}::DOUBLE[], lambda {{ total }}, {{ value }}: {{ step }}, {{ start }})
{%- endmacro %}
{% macro explode(values) %}unnest({{ values }}){% endmacro %}
{% macro explode_or_null(values) -%}
  unnest(CASE WHEN len({{ values }}) > 0 THEN {{ values }} ELSE [NULL] END)
{%- endmacro %}
{# Two columns: each value, and how many come before it. #}
{% macro explode_numbered(values, index, value) -%}
  unnest(range(len({{ values }}))) AS {{ index }}, unnest({{ values }}) AS {{ value }}
{%- endmacro %}

{# Text #}
{% macro matches(text, pattern) %}regexp_full_match({{ text }}, {{ quote_text(pattern) }}){% endmacro %}
{% macro extract_all(text, pattern) %}regexp_extract_all({{ text }}, {{ quote_text(pattern) }}){% endmacro %}
{% macro joined_text(texts, between) %}array_to_string({{ texts }}, {{ quote_text(between) }}){% endmacro %}
{% macro composed(text) %}nfc_normalize({{ text }}){% endmacro %}
{% macro stripped(text) %}regexp_replace({{ text }}, '^[\s\pZ]+|[\s\pZ]+$', '', 'g'){% endmacro %}

{# Dates #}
{% macro days(moment) %}(epoch({{ moment }}) / 86400){% endmacro %}
{% macro microseconds(moment, has_zone) %}epoch_us({{ moment }}){% endmacro %}
{# Text as a timestamp, or NULL. The order is year_first, day_first or month_first. #}
{% macro parsed_time(text, order) -%}
  {% from "sources/_spelling.sql" import converted %}
  {{ converted(text, {"type": "TIMESTAMP", "style": order}) }}
{%- endmacro %}

{# Vectors: lists of numbers, all of one length. #}
{% macro as_vector(values, type, width) %}{{ values }}::{{ type }}[{{ width }}]{% endmacro %}
{% macro as_doubles(values) %}TRY_CAST({{ values }} AS DOUBLE[]){% endmacro %}
{# NULL if any number is. This is a hundred times quicker than unnesting an array of fixed size. #}
{% macro sum_of_squares(values) %}try(list_dot_product({{ values }}, {{ values }})){% endmacro %}
{% macro vector_of(numbers) %}'{{ numbers }}'::DOUBLE[]{% endmacro %}
{% macro inner_product(a, b) %}array_inner_product({{ a }}, {{ b }}){% endmacro %}
{% macro vector_distance(a, b, metric) -%}
  {% set sizes = "list_transform(list_zip(%s, %s), lambda _pair: abs(_pair[1] - _pair[2]))" % (a, b) %}
  {% if metric == "euclidean" %}array_distance({{ a }}, {{ b }})
  {%- else %}{{ "list_sum" if metric == "manhattan" else "list_max" }}({{ sizes }}){% endif %}
{%- endmacro %}
