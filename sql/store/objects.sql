{# Everything that an unqualified name could refer to. In: name. Out: kind, comment, database, schema. #}
SELECT kind, comment, database_name, schema_name
FROM (
  SELECT CASE WHEN temporary THEN 'TEMPORARY TABLE' ELSE 'TABLE' END AS kind,
         table_name AS name, database_name, schema_name, comment
  FROM duckdb_tables()
  UNION ALL
  SELECT 'VIEW', view_name, database_name, schema_name, comment FROM duckdb_views()
  {# Listing functions is slow, and only these names can be macros of ours. #}
  {% if name.lower().endswith(("_predict", "_neighbours")) or name.lower().startswith("apriori_") %}
  UNION ALL
  SELECT DISTINCT 'MACRO TABLE', function_name, database_name, schema_name, comment
  FROM duckdb_functions() WHERE NOT internal
  {% endif %}
)
WHERE lower(name) = lower({{ name | text }})
  AND (database_name = 'temp' OR (database_name = current_database() AND schema_name = current_schema()))
