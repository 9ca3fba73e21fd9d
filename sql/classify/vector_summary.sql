{# A quick look at a column of lists. In: source, vector (an expression).
   Out: the least and the greatest length, how many lists hold a NULL, and the largest sum of squares, or NaN. #}
SELECT min(size), max(size), count(size) - count(squares), max(squares)
FROM (
  SELECT {{ length_of("numbers") }} AS size, {{ sum_of_squares("numbers") }} AS squares
  FROM (SELECT {{ vector }} AS numbers FROM {{ source }})
)
