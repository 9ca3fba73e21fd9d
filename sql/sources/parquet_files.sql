{# Parquet files, and the columns that their folders stand for. DuckDB's own partitioning would also
   take the folders above the source, and let them overwrite the files' columns.
   In: paths, patterns (the same, as globs), partitions (name, type, a value for each file), file (an unused name). #}
{% if partitions %}
SELECT * EXCLUDE ({{ file }}),
  {% for partition in partitions %}
  [{% for value in partition.values %}{{ "NULL" if value is none else value | text }}, {% endfor %}]
    [list_position({{ list(paths | map("text")) }}, {{ file }})]::{{ partition.type }} AS {{ partition.name | name }},
  {% endfor %}
{% else %}
SELECT *
{% endif %}
FROM read_parquet(
  {{ list(patterns | map("text")) }}, union_by_name = true, hive_partitioning = false
  {% if partitions %}, filename = {{ file | text }}{% endif %}
)
