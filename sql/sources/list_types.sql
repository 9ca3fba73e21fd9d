{# Whether each value of a text column is just what a list of some type is written as.
   In: source, column, types. Out: a truth value for each type. #}
SELECT
{% for type in types %}
  bool_and(to_json(TRY_CAST(TRY_CAST({{ column }} AS JSON) AS {{ type }}))::VARCHAR IS NOT DISTINCT FROM {{ column }}),
{% endfor %}
FROM {{ source }}
