{# What the rows lack, in one pass. In: source, keys, extras (role: expression).
   Out: the rows with no basket; of the others, those with no customer; of the rest, those with no value;
   an infinite value. #}
SELECT count(CASE WHEN NOT has_basket THEN 1 END),
       count(CASE WHEN has_basket AND NOT has_customer THEN 1 END),
       count(CASE WHEN has_basket AND has_customer AND value IS NULL THEN 1 END),
       min(CASE WHEN has_basket AND has_customer AND NOT {{ is_finite("value::DOUBLE") }} THEN value END)
FROM (
  SELECT true{% for key in keys %} AND {{ key | name }} IS NOT NULL{% endfor %} AS has_basket,
         {{ extras.get("customer", "0") }} IS NOT NULL AS has_customer,
         {{ extras.get("value", "0") }} AS value
  FROM {{ source }}
)
{# DuckDB knows of a table's columns whether they hold a NULL, so for most tables this reads nothing. #}
WHERE NOT has_basket OR NOT has_customer OR value IS NULL OR NOT {{ is_finite("value::DOUBLE") }}
