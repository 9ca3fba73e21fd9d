{# Score rows: log prior + the sum of log likelihoods, for each class. A missing value, an unseen
   category and an unseen word are skipped.
   In: rows, model, with_logs. Out: number, class, probability, p0, p1, ..., best, skipped (values), and s0, s1, ... if asked. #}
{% from "bayes/_evidence.sql" import evidence %}
{% from "bayes/_features.sql" import real %}
{% from "bayes/_scoring.sql" import highest, winner %}
{% from "classify/_sums.sql" import added %}
{% set classes = model.log_priors | length %}
{# A few normals are several times quicker written out than as lines of evidence. #}
{% set inline = model.normals if (model.normals | length) * classes <= 200 else {} %}
{% set has_lines = model.counted or model.texts or (model.normals and not inline) %}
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
        {% set used = ["coalesce(e.used, 0)"] if has_lines else [] %}
        {% for index in inline %}{% set _ = used.append("(f%d IS NOT NULL)::INTEGER" % index) %}{% endfor %}
        SELECT r.number, {{ model.normals | length + model.counted | length }} - {{ added(used) }} AS skipped
        {% for c in range(classes) %}
          {% set terms = [real(model.log_priors[c])] + (["coalesce(e.l_%d, 0)" % c] if has_lines else []) %}
          {% for index, normal in inline.items() %}
            {% set gap = "(f%d - %s)" % (index, real(normal.means[c])) %}
            {% set _ = terms.append("coalesce(%s - %s * %s * %s, 0)" % (real(normal.log_peaks[c]), gap, gap, real(0.5 / normal.variances[c]))) %}
          {% endfor %}
          , greatest({{ added(terms) }}, -1e300) AS s{{ c }}
        {% endfor %}
        FROM {{ rows }} r
        {% if has_lines %}
        LEFT JOIN (
          SELECT number, count(*) - count(word) AS used{% for c in range(classes) %}, sum(l_{{ c }}) AS l_{{ c }}{% endfor %}

          FROM {{ evidence(rows, model, not inline) }}
          GROUP BY number
        ) e ON e.number = r.number
        {% endif %}
      )
    )
  )
)
