{# The classes, counted again. In: training, source (some of its rows). Out: spelling, label, class, n. #}
SELECT c.spelling, c.label, c.class, s.n
FROM (SELECT {{ training.label_sql }} AS spelling, count(*) AS n FROM {{ source }} GROUP BY 1) s
JOIN {{ training.classes }} c ON c.spelling = s.spelling
