{# What PostgreSQL's COPY wrote: NULL is an empty field, and empty text is quoted.
   In: path, texts, longest (row, in bytes). Out: the texts. #}
read_csv(
  {{ path | text }},
  columns = { {% for column in texts %}{{ column }}: 'VARCHAR', {% endfor %}padding: 'VARCHAR' },
  auto_detect = false, header = false, delim = ',', quote = '"', escape = '"', comment = '', new_line = '\n',
  allow_quoted_nulls = false, strict_mode = true, hive_partitioning = false, max_line_size = {{ longest + 2 }}
)
