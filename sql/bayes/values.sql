{# The likelihoods of all counted values. In: tables, classes. Out: feature, value, seen, l_c, own_c. #}
{% for table in tables %}
{{ "UNION ALL" if not loop.first }}
SELECT feature, value, seen{% for c in classes %}, l_{{ c }}, own_{{ c }}{% endfor %} FROM {{ table }}
{% endfor %}
