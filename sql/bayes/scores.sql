{# Score rows: log prior + the sum of log likelihoods, for each class. A missing value, an unseen
   category and an unseen word are skipped.
   In: rows, model, with_logs. Out: number, class, probability, p0, p1, ..., best, skipped (values), and s0, s1, ... if asked. #}
{% from "bayes/_features.sql" import real %}
{% from "bayes/_scoring.sql" import highest, looked_up, normal_term, winner, words_of %}
{% from "classify/_sums.sql" import added %}
{% set classes = model.log_priors | length %}
{% set shares = [] %}
SELECT number, class, 1 / total AS probability, best, skipped
{% for c in range(classes) %}
  {% set _ = shares.append("e%d" % c) %}
  , e{{ c }} / total AS p{{ c }}{{ ", s%d" % c if with_logs }}
{% endfor %}
FROM (
  SELECT *, {{ added(shares) }} AS total
  FROM (
    SELECT *, {{ winner(classes) }} AS class{% for c in range(classes) %}, exp(s{{ c }} - best) AS e{{ c }}{% endfor %}

    FROM (
      SELECT *, {{ highest(classes) }} AS best
      FROM (
        {% set gaps = [] %}
        {% for index in model.normals %}{% set _ = gaps.append("(f%d IS NULL)::INTEGER" % index) %}{% endfor %}
        {% for index in model.tables %}{% set _ = gaps.append("(t%d.l_0 IS NULL)::INTEGER" % index) %}{% endfor %}
        SELECT r.number, {{ added(gaps) }} AS skipped
        {% for c in range(classes) %}
          {% set terms = [real(model.log_priors[c])] %}
          {% for index, normal in model.normals.items() %}{% set _ = terms.append(normal_term("f%d" % index, normal, c)) %}{% endfor %}
          {% for index in (model.tables | list) + (model.texts | list) %}{% set _ = terms.append("coalesce(t%d.l_%d, 0)" % (index, c)) %}{% endfor %}
          , greatest({{ added(terms) }}, -1e300) AS s{{ c }}
        {% endfor %}
        FROM {{ rows }} r
        {{ looked_up(model) }}
        {% for index, table in model.texts.items() %}
        LEFT JOIN (
          SELECT number{% for c in range(classes) %}, sum(l_{{ c }}) AS l_{{ c }}{% endfor %}

          FROM {{ words_of(rows, index, "number") }} w JOIN {{ table }} t ON t.value = w.value
          GROUP BY number
        ) t{{ index }} ON t{{ index }}.number = r.number
        {% endfor %}
      )
    )
  )
)
