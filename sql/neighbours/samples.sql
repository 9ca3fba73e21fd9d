{# The training rows again. In: points, members, features (the indexes wanted). #}
SELECT m.number, p.class{% for index in features %}, p.f{{ index }}{% endfor %}

FROM {{ members }} m
JOIN {{ points }} p ON p.point = m.point
