{# Levels 1 and 2: join each root's baskets with their words, and count the items in them.

   One sum counts several items at once: it takes a bit from each lane of the word, and a lane is wide
   enough for any count. A root paired with itself gives its own count.

   In: slots, words, items, packing, with_pairs (a condition), least (of the counts wanted), kin.
   Out: root, item, grp, count, hits. #}
{% from "apriori/_search.sql" import frequent_pairs with context %}
{% from "apriori/_tiers.sql" import hit_weight_in, weight_in with context %}
{% set has_focus = "focus" in search.traits %}
{% set offsets = range(packing.sums) %}

{% macro lanes_of(sum) -%}
  {% set lanes = [] %}
  {% for offset in offsets %}{% for lane in range(packing.lanes) %}
    {% set _ = lanes.append(shifted_right(sum ~ "_" ~ offset, lane * packing.lane_bits) ~ " & " ~ packing.lane_mask) %}
  {% endfor %}{% endfor %}
  {{ list(lanes) }}
{%- endmacro %}

WITH tier_sums AS (
  SELECT s.root, w.word, s.tier
    {% for offset in offsets %}
    , sum({{ shifted_right("w.mask", offset) }} & {{ packing.lowest_bits }})::BIGINT AS slots_{{ offset }}
    {% endfor %}
  FROM {{ slots }} s
  JOIN {{ words }} w ON w.basket = s.basket AND w.word <= s.word
  WHERE {{ with_pairs }} OR w.word = s.word
  GROUP BY s.root, w.word, s.tier
),
sums AS (
  SELECT root, word
    {% for offset in offsets %}
    , sum(slots_{{ offset }} * hit_weight)::BIGINT AS hits_{{ offset }}
    {% if has_focus %}
    , sum(slots_{{ offset }} * weight)::BIGINT AS count_{{ offset }}
    {% endif %}
    {% endfor %}
  FROM (SELECT *, {{ weight_in("tier") }} AS weight, {{ hit_weight_in("tier") }} AS hit_weight FROM tier_sums)
  GROUP BY root, word
),
counts AS (
  SELECT *, {{ explode_numbered(lanes_of("hits"), "place", "hits") }}
  FROM sums
  {% if least is number %}
  {# Most words hold no count that is nearly large enough, and need not be unpacked. #}
  WHERE (({% for offset in offsets %}{{ " | " if not loop.first }}hits_{{ offset }}{% endfor %})
         & {{ packing.bits_from(least) }}) <> 0
  {% endif %}
),
unpacked AS (
  SELECT root, (word + place)::INTEGER AS item, hits,
         {{ element(lanes_of("count"), "place + 1") if has_focus else "hits" }} AS count
  FROM counts
  WHERE hits >= {{ least }} AND (word + place = root OR (word + place < root AND {{ with_pairs }}))
)
{{ frequent_pairs("unpacked", items, kin) }}
