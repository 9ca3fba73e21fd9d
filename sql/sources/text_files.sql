{# Delimited files, every value as text. Nothing is left to DuckDB's detection, which would turn
   007 into 7 and drop rows that start with #.
   In: scans (pattern, delimiter, quote, columns, header, longest_row), columns, and perhaps keeps_blank_rows.
   Out: those columns. #}
{% for scan in scans %}
{{ "UNION ALL" if not loop.first }}
SELECT {{ columns | map("name") | join(", ") }}
FROM read_csv(
  {{ scan.pattern | text }},
  columns = { {% for column in scan.columns %}{{ column | text }}: 'VARCHAR', {% endfor %} },
  auto_detect = false, header = {{ scan.header is not none }}, delim = {{ scan.delimiter | text }},
  quote = {{ (scan.quote or "") | text }}, escape = {{ (scan.quote or "") | text }}, comment = '', strict_mode = true,
  compression = 'none', hive_partitioning = false, max_line_size = {{ scan.longest_row }}
)
{% if keeps_blank_rows is not defined %}
{# A blank row is no row, and neither is the header again, where files were joined. #}
WHERE CASE
  {% if scan.header %}
  WHEN {{ scan.columns[0] | name }} = {{ scan.header[0] | text }}
    THEN list_transform({{ list(scan.columns | map("name")) }}, lambda cell: trim(coalesce(cell, '')))
         <> {{ list(scan.header | map("text")) }}
  {% endif %}
  WHEN {{ scan.columns[0] | name }} BETWEEN '!' AND '~' THEN true
  ELSE regexp_matches(concat({{ scan.columns | map("name") | join(", ") }}), '[^\s\pZ]')
END
{% endif %}
{% endfor %}
