{# Itemsets with their items as sorted labels. In: itemsets, items, keys (a query; or none, for all), has_codes.
   Out: key, grp, items, codes (in the same order), size, count, place (which sorts as the items do). #}
{% set wanted %}(SELECT * FROM {{ itemsets }}{% if keys %} WHERE key IN {{ keys }}{% endif %}){% endset %}
{% if has_quick_lists %}
{# Numbers are sorted far more quickly than text, so the labels are looked up last. #}
WITH alphabet AS (
  SELECT list(letter ORDER BY id ASC) AS letters, list(label ORDER BY letter ASC) AS labels
         {{ ", list(code ORDER BY letter ASC) AS codes" if has_codes }}
  FROM (SELECT *, (row_number() OVER (ORDER BY label ASC, id ASC))::INTEGER AS letter FROM {{ items }})
)
SELECT key, grp, list_select(labels, spelling) AS items, size, count, place
       {{ ", list_select(codes, spelling) AS codes" if has_codes }}
FROM (
  SELECT *, (row_number() OVER (ORDER BY spelling ASC) - 1)::INTEGER AS place
  FROM (
    SELECT key, grp, size, count, list_sort(list_select(letters, items), 'ASC') AS spelling
    FROM {{ wanted }}, alphabet
  )
), alphabet
{% else %}
SELECT *, items AS place
FROM (
  SELECT s.key, s.grp, {{ sorted_list("i.label") }} AS items, s.size, s.count
         {{ ", " ~ list_ordered_by("i.code", "i.label") ~ " AS codes" if has_codes }}
  FROM (SELECT key, grp, size, count, {{ explode("items") }} AS id FROM {{ wanted }}) s
  JOIN {{ items }} i ON i.id = s.id
  GROUP BY s.key, s.grp, s.size, s.count
)
{% endif %}
