{# Join and count. Two siblings, which differ only in their last item, make a candidate; its baskets are
   those that both of them have. Looking its other subsets up would cost more than counting it.

   In: level, bitmaps, kin, parts (to run side by side; more than one needs unsigned keys).
   Out: key, grp, items, count, hits, parent (its key), parent_hits, item (the last), a bitmap for each
   tier; and where bitmaps are long, a row for each chunk, with is_first_chunk. #}
{% from "apriori/_search.sql" import count_type, min_count, toggled with context %}

{% macro siblings(part) -%}
  {% set growing %}(
    SELECT * FROM {{ level }}
    WHERE hits >= {{ min_count("grp") }}{{ " AND parent %% %d = %d" % (parts, part) if parts > 1 }}
  ){% endset %}
  {{ growing }} a
  JOIN {{ growing }} b ON b.parent = a.parent AND b.item < a.item{{ " AND b.chunk = a.chunk" if bitmaps.is_chunked }}
  {% if kin %}
  ANTI JOIN {{ kin }} k ON k.root = a.item AND k.item = b.item
  {% endif %}
{%- endmacro %}

{% set candidate -%}
  {{ toggled("a.key", "b.item") }} AS key, a.grp, a.key AS parent, a.hits AS parent_hits, b.item
  {% for tier in bitmaps.lengths %}
  , a.bits_{{ tier }} & b.bits_{{ tier }} AS bits_{{ tier }}
  {% endfor %}
{%- endset %}

{# The baskets in a row's bitmaps: all of them, or only the hits. #}
{% macro baskets(only_hits) -%}
  {% for tier in bitmaps.lengths if tier is odd or not only_hits %}
  {{ "+" if not loop.first }} coalesce(bit_count(bits_{{ tier }}), 0)::BIGINT * {{ search.weights[tier // 2] }}
  {% endfor %}
{%- endmacro %}
{# Without a focus, every basket is a hit. #}
{% set count = "count" if "focus" in search.traits else "hits" %}
{% set counts = {count: baskets(false), "hits": baskets(true)} %}

{% if not bitmaps.is_chunked %}
SELECT key, grp, array_append(items, item) AS items, {{ count }}::{{ count_type }} AS count,
       hits::{{ count_type }} AS hits, parent, parent_hits, item
       {% for tier in bitmaps.lengths %}, bits_{{ tier }}{% endfor %}

FROM (
  {% for part in range(parts) %}
  {{ "UNION ALL" if not loop.first }} (
    SELECT *{% for name, sum in counts.items() %}, {{ sum }} AS {{ name }}{% endfor %}

    FROM (SELECT {{ candidate }}, a.items FROM {{ siblings(part) }})
    {# This keeps the filter where it is, so that nothing is computed twice. #}
    {{ join_first }}
  )
  {% endfor %}
)
WHERE hits >= {{ min_count("grp") }}
{% else %}
{# The chunks are counted first, and only those of frequent candidates are made again and kept. #}
WITH totals AS (
  SELECT parent, item, min(chunk) AS first_chunk
         {% for name, sum in counts.items() %}, sum({{ sum }})::{{ count_type }} AS {{ name }}{% endfor %}

  FROM (
    {% for part in range(parts) %}
    {{ "UNION ALL" if not loop.first }}
    SELECT {{ candidate }}, a.chunk FROM {{ siblings(part) }}
    {% endfor %}
  )
  GROUP BY parent, item, grp
  HAVING sum({{ counts.hits }}) >= {{ min_count("grp") }}
)
SELECT key, grp, items, count, hits, parent, parent_hits, item, chunk, is_first_chunk
       {% for tier in bitmaps.lengths %}, bits_{{ tier }}{% endfor %}

FROM (
  SELECT {{ candidate }}, array_append(a.items, b.item) AS items, t.{{ count }} AS count, t.hits,
         a.chunk, a.chunk = t.first_chunk AS is_first_chunk
  FROM totals t
  JOIN {{ level }} a ON a.key = t.parent
  JOIN {{ level }} b ON b.key = {{ toggled("a.parent", "t.item") }} AND b.chunk = a.chunk
)
{% endif %}
