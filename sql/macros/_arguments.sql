{# Checks of a macro's arguments. DuckDB puts an argument in the place of every column that has its
   parameter's name, so no parameter may be named like a column of the steps. #}

{# A threshold as the decimal that was typed: numerator / denominator. #}
{% set scale = 10 ** 20 %}
{% macro scaled(value) %}replace({{ value }}::VARCHAR::DECIMAL(38, 20)::VARCHAR, '.', '')::HUGEINT{% endmacro %}
{% macro numerator(value) %}({{ scaled(value) }} // gcd({{ scaled(value) }}, {{ scale }})){% endmacro %}
{% macro denominator(value) %}({{ scale }} // gcd({{ scaled(value) }}, {{ scale }})){% endmacro %}

{% set most_results = "coalesce(max_results::BIGINT, 50000000)" %}
{% macro too_many(what, way_out) -%}
  error('This would take too many {{ what }}. {{ way_out }}, or raise max_results.')
{%- endmacro %}

{# Branches of a CASE. #}
{% macro require(parameter, condition, expected) -%}
  WHEN {{ parameter }} IS NOT NULL AND NOT coalesce(TRY_CAST({{ parameter }} AS DOUBLE) {{ condition }}, false)
    THEN error('{{ parameter }} is {{ expected }}, not ' || {{ parameter }} || '.')
{%- endmacro %}
{% macro require_whole(parameter, least) -%}
  {% set is_whole = "= greatest(%d, TRY_CAST(%s AS BIGINT))" % (least, parameter) %}
  {{ require(parameter, is_whole, "a whole number from " ~ least) }}
{%- endmacro %}

{# Names resolve in the caller's database, which is not the macro's if that one is attached. #}
{% macro require_one_table(parameter) -%}
  WHEN (
    SELECT count(DISTINCT CASE WHEN temporary THEN current_database() ELSE database_name END)
    FROM (
      SELECT database_name, schema_name, table_name AS name, temporary FROM duckdb_tables()
      UNION ALL
      SELECT database_name, schema_name, view_name, temporary FROM duckdb_views() WHERE NOT internal
    )
    WHERE lower(replace({{ parameter }}, '"', '')) IN (lower(name), lower(schema_name || '.' || name))
  ) > 1
    THEN error('Several attached databases have a table ' || {{ parameter }} || '. Name it as database.table.')
{%- endmacro %}

{# Ends a macro. DuckDB may skip a filter or a join that meets no rows, but never a limit. #}
{% set after_checks = "LIMIT (SELECT CASE WHEN passed THEN NULL::BIGINT ELSE 0 END FROM _sqlmine_checks)" %}
