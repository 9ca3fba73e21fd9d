{# A part as a Parquet file. What Parquet would round goes as text. In: rows, columns (name: type), path. #}
COPY (
  SELECT
  {% for column, type in columns.items() %}
    {% set would_round = "HUGEINT" in type or type.startswith(("INTERVAL", "BIT", "BIGNUM", "TIME WITH")) %}
    {{ column | name }}{{ "::VARCHAR" if would_round }} AS value_{{ loop.index }},
  {% endfor %}
  FROM {{ rows }}
) TO {{ path | text }} (FORMAT parquet, COMPRESSION zstd)
