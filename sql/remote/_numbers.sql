{# Numbers, judged by their text, which no type has rounded. #}

{# Not 007, which would become 7. #}
{% macro is_number(text) %}{{ matches(text, "-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d{1,4})?") }}{% endmacro %}

{% macro _digits(text) %}regexp_replace({{ text }}, '[eE].*|\D', '', 'g'){% endmacro %}

{# Whether a type has all of the number's digits: a double has those of 0.1, but not of 2^53 + 1. #}
{% macro keeps_digits(text, type) -%}
  {% set kept = "TRY_CAST(" ~ text ~ " AS " ~ type ~ ")::VARCHAR" %}
  CASE
    WHEN {{ text }} = {{ kept }} THEN true
    ELSE coalesce(trim({{ _digits(text) }}, '0') = trim({{ _digits(kept) }}, '0'), false)
  END
{%- endmacro %}

{# Whether the number needs no more digits after the point than these: 1.50 needs 1, and 1e3 needs -3. #}
{% macro has_at_most_places(text, places) -%}
  {% set significant = "rtrim(" ~ _digits(text) ~ ", '0')" %}
  {% set before_point = "length(regexp_extract(" ~ text ~ ", '\\d+'))" %}
  {% set exponent = "coalesce(TRY_CAST(regexp_extract(" ~ text ~ ", '[eE](.*)', 1) AS INTEGER), 0)" %}
  ({{ significant }} = '' OR length({{ significant }}) - {{ before_point }} - {{ exponent }} <= {{ places }})
{%- endmacro %}

{% macro is_64_bit_integer(text) -%}
  ({{ has_at_most_places(text, 0) }} AND {{ keeps_digits(text, "BIGINT") }})
{%- endmacro %}
