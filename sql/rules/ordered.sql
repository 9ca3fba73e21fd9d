{# A view of rules or itemsets, in order. In: view, columns, by, sort, is_rules, limit. #}
SELECT {{ columns | map("name") | join(", ") }}
FROM {{ view }}
ORDER BY {{ by | name ~ " NULLS LAST, " if by }}{{ sort }} {{ "ASC" if sort == "p_value" else "DESC" }} NULLS LAST,
         count DESC, {{ "antecedent, consequent" if is_rules else "items" }}
{{ "LIMIT " ~ limit if limit is not none }}
