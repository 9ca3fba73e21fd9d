{# How Spark SQL spells what engines spell differently: the macros of duckdb.sql, one for one. #}

{% macro quote_name(name) %}`{{ name | replace("`", "``") }}`{% endmacro %}
{# Spark would replace ${...} with a setting or an environment variable, even inside quotes. #}
{% macro quote_text(value) -%}
  '{{ value | string | replace("\\", "\\\\") | replace("'", "\\'") | replace("${", "$\\u007B") }}'
{%- endmacro %}

{# Follows a star. #}
{% macro without(columns) %}EXCEPT ({{ columns | join(", ") }}){% endmacro %}

{# Spark joins in the order that is written. #}
{% set join_first = "" %}

{# Numbers #}
{% set wide_integer = "DECIMAL(38, 0)" %}
{% macro quotient(a, b) %}({{ a }} DIV {{ b }}){% endmacro %}
{% macro remainder(a, b, is_narrow) %}({{ a }} % {{ b }}){% endmacro %}
{# Spark has no lgamma. Above 20, Stirling's series is as exact as a double. #}
{% macro log_factorial(n) -%}
  CASE WHEN {{ n }} <= 20 THEN ln(factorial(({{ n }})::INTEGER))
       ELSE ({{ n }} + 5e-1) * ln({{ n }}) - {{ n }} + ln(2 * pi()) / 2
            + pow({{ n }}, -1) / 12 - pow({{ n }}, -3) / 360 + pow({{ n }}, -5) / 1260 - pow({{ n }}, -7) / 1680 END
{%- endmacro %}
{% macro is_finite(x) %}(abs({{ x }}) < 'inf'::DOUBLE){% endmacro %}
{% macro quartiles(x) %}percentile({{ x }}, array(25e-2, 5e-1, 75e-2)){% endmacro %}
{# As DuckDB writes it: 0.0005, 60000000.0 and 1e-05, for Spark's 5.0E-4, 6.0E7 and 1.0E-5. #}
{% macro double_text(x) -%}
  CASE WHEN abs({{ x }}) >= 1e-4 AND abs({{ x }}) < 1e16
       THEN regexp_replace({{ x }}::DECIMAL(38, 21)::STRING, r'(\.\d+?)0*$', '$1')
       ELSE replace(regexp_replace(regexp_replace(regexp_replace(
              {{ x }}::STRING, r'(\.0)?E', 'e'), r'e(\d)', 'e+$1'), r'e-(\d)$', 'e-0$1'), 'Infinity', 'inf') END
{%- endmacro %}

{# A different number for each row: a run without gaps for each partition. #}
{% set serial_number = "monotonically_increasing_id()" %}
{% set serial_has_no_gaps = false %}

{# For a window whose order does not matter. #}
{% macro any_order(column) %} ORDER BY {{ column }}{% endmacro %}

{# 64-bit keys and bitmaps. They are signed, so only bitwise operators may touch a bitmap. #}
{% macro hash64(x) %}xxhash64({{ x }}){% endmacro %}
{% macro xor(a, b) %}({{ a }} ^ {{ b }}){% endmacro %}
{% macro shifted_right(value, bits) %}shiftright({{ value }}, {{ bits }}){% endmacro %}
{% macro bitmap_of(position, length) %}bit_or(shiftleft(1L, ({{ position }})::INTEGER)){% endmacro %}
{% macro shortened(bitmap, length) %}{{ bitmap }}{% endmacro %}

{# Lists. Positions count from 1. #}
{# Whether one long list can be read for every row without being copied. #}
{% set has_quick_lists = false %}
{% macro list(values) %}array({{ values | join(", ") }}){% endmacro %}
{% macro empty_list(type) %}CAST(array() AS ARRAY<{{ type }}>){% endmacro %}
{% macro length_of(values) %}array_size({{ values }}){% endmacro %}
{% macro element(values, position) %}try_element_at({{ values }}, ({{ position }})::INTEGER){% endmacro %}
{% macro largest(values) %}array_max({{ values }}){% endmacro %}
{% macro joined(a, b) %}concat({{ a }}, {{ b }}){% endmacro %}
{% macro sorted_list(value) %}sort_array(collect_list({{ value }})){% endmacro %}
{% macro set_of(value) %}collect_set({{ value }}){% endmacro %}
{% macro list_ordered_by(value, key) -%}
  transform(sort_array(collect_list(struct({{ key }} AS k, {{ value }} AS v))), _each -> _each.v)
{%- endmacro %}
{% macro highest_values(value, count) -%}
  slice(sort_array(collect_list({{ value }}), false), 1, {{ count }})
{%- endmacro %}
{% macro all_but_last(values) %}slice({{ values }}, 1, array_size({{ values }}) - 1){% endmacro %}
{% macro filtered(values, name, condition) %}filter({{ values }}, {{ name }} -> {{ condition }}){% endmacro %}
{% macro has_all(values, wanted) %}(array_size(array_except({{ wanted }}, {{ values }})) = 0){% endmacro %}
{% macro countdown(n) %}CASE WHEN {{ n }} > 0 THEN sequence({{ n }}, 1, -1) ELSE array() END{% endmacro %}
{% macro fold(values, start, total, value, step) -%}
  aggregate({{ values }}, {{ start }}, ({{ total }}, {{ value }}) -> {{ step }})
{%- endmacro %}
{% macro explode(values) %}explode({{ values }}){% endmacro %}
{% macro explode_or_null(values) %}explode_outer({{ values }}){% endmacro %}
{# Two columns: each value, and how many come before it. #}
{% macro explode_numbered(values, index, value) %}posexplode({{ values }}) AS ({{ index }}, {{ value }}){% endmacro %}

{# Text #}
{% macro matches(text, pattern) %}regexp_like({{ text }}, {{ quote_text("\\A(?:" ~ pattern ~ ")\\z") }}){% endmacro %}
{% macro extract_all(text, pattern) %}regexp_extract_all({{ text }}, {{ quote_text(pattern) }}, 0){% endmacro %}
{% macro joined_text(texts, between) %}array_join({{ texts }}, {{ quote_text(between) }}){% endmacro %}
{# Spark has no Unicode normalisation: text is compared as it is encoded. #}
{% macro composed(text) %}{{ text }}{% endmacro %}
{% macro stripped(text) %}regexp_replace({{ text }}, '\\A[\\s\\pZ]+|[\\s\\pZ]+\\z', ''){% endmacro %}

{# Dates #}
{% macro days(moment) -%}
  (timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', {{ moment }}::TIMESTAMP_NTZ) / 864e8)
{%- endmacro %}
{% macro microseconds(moment, has_zone) -%}
  {% if has_zone %}unix_micros({{ moment }})
  {%- else %}timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', {{ moment }}::TIMESTAMP_NTZ){% endif %}
{%- endmacro %}
{# Text as a timestamp, or NULL. The order is year_first, day_first or month_first. #}
{% macro parsed_time(text, order) -%}
  {% set iso = {"year_first": "$1-$2-$3", "day_first": "$3-$2-$1", "month_first": "$3-$1-$2"}[order] %}
  TRY_CAST(regexp_replace(trim({{ text }}), r'^(\d+)\D(\d+)\D(\d+)', '{{ iso }}') AS TIMESTAMP_NTZ)
{%- endmacro %}

{# Vectors: lists of numbers, all of one length. #}
{% macro as_vector(values, type, width) %}CAST({{ values }} AS ARRAY<{{ type }}>){% endmacro %}
{% macro as_doubles(values) %}TRY_CAST({{ values }} AS ARRAY<DOUBLE>){% endmacro %}
{% macro sum_of_squares(values) %}{{ fold(values, "0e0", "total", "x", "total + x * x") }}{% endmacro %}
{% macro vector_of(numbers) %}from_json('{{ numbers }}', 'ARRAY<DOUBLE>'){% endmacro %}
{% macro inner_product(a, b) -%}
  aggregate(zip_with({{ a }}, {{ b }}, (_x, _y) -> _x::DOUBLE * _y), 0e0, (_sum, _x) -> _sum + _x)
{%- endmacro %}
{% macro vector_distance(a, b, metric) -%}
  {% set sizes = "zip_with(%s, %s, (_x, _y) -> abs(_x::DOUBLE - _y))" % (a, b) %}
  {% if metric == "euclidean" %}sqrt(aggregate({{ sizes }}, 0e0, (_sum, _x) -> _sum + _x * _x))
  {%- elif metric == "manhattan" %}aggregate({{ sizes }}, 0e0, (_sum, _x) -> _sum + _x)
  {%- else %}array_max({{ sizes }}){% endif %}
{%- endmacro %}
