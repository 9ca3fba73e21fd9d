{# In: outcomes (actual, class, n). Out: actual, predicted (NULL for no class), n. #}
SELECT actual, nullif(class, -1) AS predicted, sum(n)::BIGINT AS n FROM {{ outcomes }} GROUP BY 1, 2
