{# In: categories. #}
SELECT feature, value, code, {{ hash64("value") }} AS hash FROM {{ categories }}
