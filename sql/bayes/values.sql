{# The likelihoods of all counted values. In: tables, rows (of each class). Out: feature, value, seen, l_c, own_c. #}
{% for table in tables %}
{{ "UNION ALL" if not loop.first }}
SELECT feature, value, seen{% for _ in rows %}, l_{{ loop.index0 }}, own_{{ loop.index0 }}{% endfor %} FROM {{ table }}
{% endfor %}
