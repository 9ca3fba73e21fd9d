{# JSON files. Every row counts towards the types, and only 2024-01-31 is a date, not a code such as 01-02-03.
   In: patterns, types (column: type). With no types, DuckDB guesses them. #}
SELECT
{% for column, type in types.items() %}
  from_json({{ column | name }}, {{ type | tojson | text }}) AS {{ column | name }},
{% else %}
  *
{% endfor %}
FROM read_json(
  {{ list(patterns | map("text")) }}, union_by_name = true, sample_size = -1, hive_partitioning = false,
  dateformat = '%Y-%m-%d', map_inference_threshold = -1{{ ", maximum_depth = 1" if types }}
)
