{# In: classes, most. Out: classes, labelled rows, unlabelled rows, the rows of the rarest spelling,
   and the spellings of at most `most` classes, as text. #}
SELECT
  coalesce(max(CASE WHEN spelling IS NOT NULL THEN class END) + 1, 0),
  sum(CASE WHEN spelling IS NOT NULL THEN n END),
  max(CASE WHEN spelling IS NULL THEN n END),
  min(CASE WHEN spelling IS NOT NULL THEN n END),
  coalesce({{ set_of("CASE WHEN class < " ~ most ~ " THEN spelling::STRING END") }}, {{ empty_list("STRING") }})
FROM {{ classes }}
