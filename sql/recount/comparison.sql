{# A comparison as users see it, the surest changes first. In: changes, tests, by, is_grouped, sides. #}
{% set segment = "segment" if is_grouped else "segment_now" %}
SELECT {{ "r." ~ segment ~ " AS " ~ by | name ~ ", " if by }}{{ sides | join(", ") }},
       count, confidence, lift, count_now, confidence_now, lift_now, p_value
FROM {{ changes }} r
LEFT JOIN {{ tests }} t USING (count, antecedent_count, count_now, antecedent_now)
ORDER BY p_value NULLS LAST, abs(confidence_now - confidence) DESC, count DESC, antecedent, consequent
         {{ ", r." ~ segment ~ " NULLS LAST" if by }}
