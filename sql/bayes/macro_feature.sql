{# A feature of the table given to NAME_predict, whose types are not known until then. In: column, is_number. #}
{% set value = "_sqlmine_inputs." ~ column | name %}
{% set moment = "TRY_CAST(" ~ value ~ "::VARCHAR AS TIMESTAMP)" %}
{% if is_number %}
CASE
  WHEN typeof({{ value }}) SIMILAR TO '(DATE|TIMESTAMP).*' THEN {{ days(moment) }}
  WHEN isinf({{ value }}::DOUBLE) THEN error({{ ("Column " ~ column ~ " holds infinity") | text }})
  ELSE nullif({{ value }}::DOUBLE, 'nan'::DOUBLE)
END
{% else %}
nullif({{ value }}::VARCHAR, '')
{% endif %}
