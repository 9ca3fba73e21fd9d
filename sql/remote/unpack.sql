{# A part, from the file of pack.sql. In: columns (name: type), path. Out: those columns. #}
SELECT
{% for column, type in columns.items() %}
  value_{{ loop.index }}::{{ type }} AS {{ column | name }},
{% endfor %}
FROM read_parquet({{ path | text }}, hive_partitioning = false)
