{# The tables and views of one name, in any schema.
   In: name. Out: database, schema, the database's file, a view's definition, whether it is on the search path. #}
SELECT database_name, schema_name, path, definition, in_search_path(database_name, schema_name)
FROM (
  SELECT database_name, schema_name, table_name AS name, NULL AS definition FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
)
JOIN (SELECT database_name, path FROM duckdb_databases()) USING (database_name)
WHERE lower(name) = lower({{ name | text }})
