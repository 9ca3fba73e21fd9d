{# Numbers the items, rarest first. A label is another item in each group, and when it is bought later.
   In: lines. Out: item, grp, label, is_later. #}
SELECT (row_number() OVER (ORDER BY count(*), grp, label, is_later))::INTEGER AS item, grp, label, is_later
FROM {{ lines }}
GROUP BY grp, label, is_later
