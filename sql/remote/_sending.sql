{# A value on its way to another database. `given` is its DuckDB type, `room` what its column there can hold, and
   `types` what that database has. #}
{% from "remote/_numbers.sql" import has_at_most_places, is_64_bit_integer, is_number, keeps_digits %}
{% set ZONED = "TIMESTAMP WITH TIME ZONE" %}
{% set MOMENTS = ("DATE", "TIME", "TIMESTAMP") %}

{% macro _text(value, given) -%}
  {% if given.endswith("]") or given.startswith(("STRUCT", "MAP")) %}to_json({{ value }})::VARCHAR
  {%- else %}{{ value }}::VARCHAR{% endif %}
{%- endmacro %}

{% macro _json(value, given) %}{{ value if given == "VARCHAR" else "to_json(" ~ value ~ ")" }}::VARCHAR{% endmacro %}

{% macro _survives(value, given, type) -%}
  TRY(TRY_CAST(TRY_CAST({{ value }} AS {{ type }}) AS {{ given }})) IS NOT DISTINCT FROM {{ value }}
{%- endmacro %}

{% macro _fits_integer_or_double(text) %}({{ is_64_bit_integer(text) }} OR {{ keeps_digits(text, "DOUBLE") }})
{%- endmacro %}

{% macro _number_is_kept(value, given, room, types) -%}
  {% set text = value ~ "::VARCHAR" %}
  CASE
  {% if given in ("FLOAT", "DOUBLE") %}
    WHEN isnan({{ value }}) THEN {{ types.has_nan }}
    WHEN isinf({{ value }}) THEN {{ types.has_infinity }}
  {% endif %}
  {% if room.places is not none %}
    WHEN NOT {{ has_at_most_places(text, room.places) }} THEN false
  {% endif %}
  {% if room.type != "DECIMAL" %}
    WHEN {{ _survives(value, given, room.type) }} THEN true
    ELSE {{ is_number(text) }} AND {{ keeps_digits(text, room.type) }}
  {% else %}
    WHEN NOT {{ is_number(text) }} THEN false
    ELSE {{ "true" if types.has_decimals else _fits_integer_or_double(text) }}
  {% endif %}
  END
{%- endmacro %}

{% macro _moment_is_kept(value, given, room, types) -%}
  {% set moment = "TRY(TRY_CAST(" ~ value ~ " AS " ~ room.type ~ "))" %}
  {{ _survives(value, given, room.type) }}
  {% if room.places is not none %}
    AND coalesce(microsecond({{ moment }}), 0) % {{ 10 ** (6 - room.places) }} = 0
  {% endif %}
  {% if room.type != "TIME" and not types.has_all_dates %}
    AND year({{ moment }}) BETWEEN 1 AND 9999
  {% endif %}
{%- endmacro %}

{% macro _text_is_kept(text, room, types) -%}
  true
  {%- if room.length %} AND length({{ text }}) <= {{ room.length }}{% endif %}
  {%- if room.is_padded %} AND NOT ends_with({{ text }}, ' '){% endif %}
  {%- if not types.has_nul_character %} AND NOT contains({{ text }}, chr(0)){% endif %}
{%- endmacro %}

{# Whether a value arrives as it is. #}
{% macro is_kept(value, given, room, types) -%}
  ({{ value }} IS NULL OR coalesce(
  {% if room.type == "LIST" and given.endswith("]") %}
    {% set is_lost = "NOT " ~ is_kept("element", given.rpartition("[")[0], room.element, types) %}
    len({{ filtered(value, "element", is_lost) }}) = 0
  {% elif room.type == "LIST" or (given == "BLOB") != (room.type == "BLOB") %}
    false
  {% elif given == ZONED and room.type in MOMENTS %}
    {{ _moment_is_kept("timezone('UTC', " ~ value ~ ")", "TIMESTAMP", room, types) }}
  {% elif room.type in MOMENTS %}
    {{ _moment_is_kept(value, given, room, types) }}
  {% elif room.type in ("DECIMAL", "FLOAT", "DOUBLE") %}
    {{ _number_is_kept(value, given, room, types) }}
  {% elif room.type == "VARCHAR" %}
    {{ _text_is_kept(_text(value, given), room, types) }}
  {% elif room.type == "JSON" %}
    {% set json = _json(value, given) %}
    json_valid({{ json }})
    {% if types.has_strict_json %}
      {% set outside_quotes %}regexp_replace({{ json }}, '"(?:[^"\\]|\\.)*"', '', 'g'){% endset %}
      AND NOT regexp_matches({{ outside_quotes }}, 'Infinity|NaN')
    {% endif %}
    {% if not types.has_decimals %} AND (NOT {{ is_number(json) }} OR {{ _fits_integer_or_double(json) }}){% endif %}
  {% elif room.type == "BLOB" and room.is_padded %}
    octet_length({{ value }}) = {{ room.length }}
  {% else %}
    {{ _survives(value, given, room.type) }}
  {% endif %}
  {% if room.members %}
    AND {{ value }}::VARCHAR IN ({{ room.members | map("text") | join(", ") }})
  {% endif %}
  , false))
{%- endmacro %}

{# As text, always with microseconds so that it sorts, and with BC at the end. #}
{% macro _spelled(moment, type, zone) -%}
  {% set text %}
    {% if type == "DATE" %}{{ moment }}::VARCHAR
    {% else %}
      split_part({{ moment }}::VARCHAR, '.', 1)
      || coalesce('.' || lpad((microsecond({{ moment }}) % 1000000)::VARCHAR, 6, '0') || '{{ zone }}', '')
    {% endif %}
  {% endset %}
  regexp_replace({{ text }}, ' \(BC\)(.*)', '\1 BC')
{%- endmacro %}

{# What the driver is given for a value that is kept. #}
{% macro sent(value, given, room, types) -%}
  {% if room.type == "LIST" and given.endswith("]") %}
    list_transform({{ value }}, lambda element: {{ sent("element", given.rpartition("[")[0], room.element, types) }})
  {% elif room.type == "LIST" %}
    NULL
  {% elif room.type in MOMENTS %}
    {% set in_utc = "timezone('UTC', " ~ value ~ ")" if given == ZONED else value %}
    {% set moment = "TRY_CAST(" ~ in_utc ~ " AS " ~ room.type ~ ")" %}
    {% set zone = "+00" if given == ZONED and room.is_zoned else "" %}
    {{ _spelled(moment, room.type, zone) if types.has_all_dates or room.type == "TIME" else moment }}
  {% elif room.type == "DECIMAL" and not types.has_decimals %}
    {% set text = value ~ "::VARCHAR" %}
    {% set either = "UNION(whole BIGINT, fraction DOUBLE)" %}
    CASE WHEN {{ is_64_bit_integer(text) }} THEN {{ text }}::BIGINT::{{ either }}
    ELSE {{ text }}::DOUBLE::{{ either }} END
  {% elif room.type in ("DECIMAL", "VARCHAR") %}
    {{ _text(value, given) }}
  {% elif room.type == "JSON" %}
    {{ _json(value, given) }}
  {% elif room.type in ("FLOAT", "DOUBLE") and given.startswith("DECIMAL") %}
    {# By way of its digits, which gives the nearest value. #}
    {{ value }}::VARCHAR::{{ room.type }}
  {% else %}
    TRY_CAST({{ value }} AS {{ room.type }})
  {% endif %}
{%- endmacro %}
