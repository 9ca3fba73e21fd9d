{# The quartiles of a number; or with `about`, those of how far its other values lie from that.
   In: rows, feature, about. #}
{% set value = "f" ~ feature %}
{% if about is not none %}
  {% set value = "nullif(abs(" ~ value ~ " - " ~ about | text ~ "::DOUBLE), 0)" %}
{% endif %}
SELECT {{ quartiles(value) }} FROM {{ rows }}
