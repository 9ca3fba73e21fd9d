{# The known spelling of each name that the user typed; an exact one is preferred.
   In: vocabulary, names, ignore_case. Out: the name's index, spelling. #}
{% macro compared(text) -%}
  {{ "lower" if ignore_case }}({{ composed("trim(" ~ text ~ ")") }})
{%- endmacro %}
SELECT typed.place, coalesce(min(CASE WHEN v.spelling = typed.name THEN v.spelling END), min(v.spelling))
FROM (SELECT {{ explode_numbered(list(names | map("text")), "place", "name") }}) typed
JOIN {{ vocabulary }} v ON {{ compared("v.spelling") }} = {{ compared("typed.name") }}
GROUP BY typed.place
