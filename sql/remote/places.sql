{# The most digits after the point, in a column of numbers or of lists of them. In: texts, text. #}
SELECT coalesce(max(list_max(list_transform({{ extract_all(text, "\\.\\d+") }}, lambda part: length(part) - 1))), 0)
FROM {{ texts }}
