{# In: rows (class, f0, f1, ...), features (how many).
   Out: rows; distinct rows; sets of rows with equal features; those of them with several classes. #}
{% set names %}{% for index in range(features) %}{{ ", " if index }}f{{ index }}{% endfor %}{% endset %}
SELECT coalesce(sum(n), 0)::BIGINT, coalesce(sum(classes), 0)::BIGINT,
       count(CASE WHEN n > 1 THEN 1 END), count(CASE WHEN classes > 1 THEN 1 END)
FROM (SELECT count(*) AS n, count(DISTINCT class) AS classes FROM {{ rows }} GROUP BY {{ names }})
