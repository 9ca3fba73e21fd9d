{# The macros that users have made. Out: name in lower case, parameters, body. #}
SELECT lower(function_name), parameters, macro_definition
FROM duckdb_functions()
WHERE NOT internal AND macro_definition IS NOT NULL
