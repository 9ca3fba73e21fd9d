{# The item to hide in each basket of two or more; in a sequence, one of those bought later.
   It is drawn by a hash of the basket's key and the item, which is the same on every engine and in any order of rows.
   In: lines, keys, roles. Out: the keys, segment, name. #}
{% set basket = (keys + (["segment"] if "segment" in roles else [])) | join(", ") %}
SELECT {{ basket }}, min_by(name, md5({% for key in keys %}{{ key }}::STRING || '|' || {% endfor %}name)) AS name
FROM {{ lines }}
WHERE name IS NOT NULL{{ " AND is_later" if "is_later" in roles }}
GROUP BY {{ basket }}
{{ "HAVING min(name) <> max(name)" if "is_later" not in roles }}
