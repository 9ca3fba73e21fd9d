{# The baskets, with the number of their group. In: baskets, groups. #}
SELECT b.*, g.grp FROM {{ baskets }} b JOIN {{ groups }} g ON g.segment IS NOT DISTINCT FROM b.segment
