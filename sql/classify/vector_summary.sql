{# Whether a column of lists is sound. In: source, vector (an expression), type, dialect.
   Out: the least and the greatest length, how many numbers are NULL, and the largest size, or NaN. #}
{% from "classify/_vectors.sql" import as_list %}
SELECT *
FROM (SELECT min({{ length_of(vector) }}) AS shortest, max({{ length_of(vector) }}) AS longest FROM {{ source }}) lengths
CROSS JOIN (
  SELECT count(*) - count(x) AS gaps, max(abs(x)) AS largest
  {# DuckDB takes a hundred times longer to unnest an array of fixed size than a list. #}
  FROM (SELECT {{ explode(as_list(vector, type, dialect)) }} AS x FROM {{ source }})
) numbers
