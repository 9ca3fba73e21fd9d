{# The values of the label. In: source, label (an expression). Out: spelling, n. #}
SELECT {{ label }} AS spelling, count(*) AS n FROM {{ source }} GROUP BY 1
