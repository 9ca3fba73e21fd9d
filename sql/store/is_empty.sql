{# Whether the database holds nothing at all. Out: true or false. #}
SELECT count(*) = 0
FROM (
  {% for catalog in ["tables", "views", "sequences", "types", "functions", "schemas"] %}
  {{ "UNION ALL" if not loop.first }}
  SELECT database_name FROM duckdb_{{ catalog }}()
  {{ "WHERE NOT internal" if catalog != "sequences" }}
  {% endfor %}
)
WHERE database_name = current_database()
