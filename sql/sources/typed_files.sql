{# Files that carry their own types, as something to select from. In: format, paths. #}
{% if format == "parquet" %}
read_parquet({{ list(paths | map("text")) }}, union_by_name = true)
{% else %}
{# Types come from every row, and only 2024-01-31 is a date: a code such as 01-02-03 stays text. #}
read_json({{ list(paths | map("text")) }}, union_by_name = true, sample_size = -1,
          hive_partitioning = false, dateformat = '%Y-%m-%d', map_inference_threshold = -1)
{% endif %}
