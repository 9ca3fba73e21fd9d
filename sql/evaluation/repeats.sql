{# In: rows (class, f0, f1, ...), features (how many).
   Out: rows; distinct rows; rows that are distinct in their features alone. #}
{% set names %}{% for index in range(features) %}{{ ", " if index }}f{{ index }}{% endfor %}{% endset %}
SELECT coalesce(sum(n), 0)::BIGINT, coalesce(sum(classes), 0)::BIGINT, count(*)
FROM (SELECT count(*) AS n, count(DISTINCT class) AS classes FROM {{ rows }} GROUP BY {{ names }})
