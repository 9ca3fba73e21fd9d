{# Apriori in one query: the steps of sql/apriori, as the CTEs of a WITH RECURSIVE.
   In: what _source.sql takes; search, packing, bitmaps; the parameters max_length and max_results.
   Out: also _sqlmine_itemsets (key, grp, items, size, count) and _sqlmine_named. #}
{% from "macros/_arguments.sql" import most_results, too_many %}
{% set lines, tally, items = "_sqlmine_lines", "_sqlmine_tally", "_sqlmine_items" %}
{% set words, slots, counts = "_sqlmine_words", "_sqlmine_slots", "_sqlmine_counts" %}
{% set lengths, held, kin = "_sqlmine_lengths", "_sqlmine_held", none %}
{% set sizes = "(SELECT sum(bit_count(mask)) AS size FROM _sqlmine_words GROUP BY basket)" %}
{% include "macros/_source.sql" %},
{{ items }} AS MATERIALIZED (
{% include "apriori/items.sql" %}

),
{{ words }} AS MATERIALIZED (
{% include "apriori/dense/words.sql" %}

),
{{ slots }} AS MATERIALIZED (
  FROM ({% include "apriori/dense/slots.sql" %})
  WHERE (
    SELECT CASE WHEN max_length::BIGINT IS DISTINCT FROM 1 AND longest * (longest - 1) / 2 > {{ most_results }}
                THEN {{ too_many("pairs from one basket", "Check the basket column, raise min_support") }}
                ELSE true END
    FROM ({% include "apriori/pair_load.sql" %})
  )
),
{{ counts }} AS MATERIALIZED (
{% with with_pairs = "max_length::BIGINT IS DISTINCT FROM 1", least = search.min_counts[0] %}
{% include "apriori/dense/count_pairs.sql" %}
{% endwith %}

),
_sqlmine_pairs AS MATERIALIZED (
{% with size = 2 %}{% include "apriori/first_levels.sql" %}{% endwith %}

),
_sqlmine_growing AS MATERIALIZED (
{% with pairs = "(FROM _sqlmine_pairs WHERE max_length::BIGINT IS DISTINCT FROM 2)" %}
{% include "apriori/growing_pairs.sql" %}
{% endwith %}

),
{% set pairs = "_sqlmine_growing" %}
{{ held }} AS (
{% include "apriori/dense/held.sql" %}

),
{{ lengths }} AS MATERIALIZED (
{% include "apriori/tiers.sql" %}

),
{% set growing = "(FROM _sqlmine_levels WHERE max_length IS NULL OR len(items) < max_length::BIGINT)" %}
{% set room = "coalesce(max_length::BIGINT - (SELECT max(len(items)) FROM _sqlmine_levels), 200)" %}
_sqlmine_levels AS (
  FROM ({% include "apriori/pair_bitmaps.sql" %})
  UNION ALL
  FROM (
    {# Every level of a macro stays in memory with its bitmaps, so one may have only a twentieth of the limit. #}
    WITH _sqlmine_allowed AS MATERIALIZED (
      FROM {{ growing }}
      WHERE (
        SELECT CASE WHEN certain > {{ most_results }} OR 20 * candidates > {{ most_results }}
                    THEN {{ too_many("itemsets", "Raise min_support or min_count, set max_length") }}
                    ELSE true END
        FROM (
          {% with level = "(FROM %s WHERE is_first_chunk)" % growing %}{% include "apriori/outlook.sql" %}{% endwith %}

        )
      )
    )
    FROM ({% with level = "_sqlmine_allowed", parts = 1 %}{% include "apriori/next_level.sql" %}{% endwith %})
  )
),
_sqlmine_all AS MATERIALIZED (
  SELECT key, grp, items, count FROM ({% with size = 1 %}{% include "apriori/first_levels.sql" %}{% endwith %})
  UNION ALL
  SELECT key, grp, items, count FROM _sqlmine_pairs
  UNION ALL
  SELECT key, grp, items, count FROM _sqlmine_levels WHERE is_first_chunk AND len(items) > 2
),
_sqlmine_itemsets AS MATERIALIZED (
  SELECT key, grp, items, len(items) AS size, count
  FROM _sqlmine_all
  WHERE (
    SELECT CASE WHEN count(*) = count(DISTINCT key) THEN true
                ELSE error('Two itemsets drew the same 64-bit key, a rare accident. Use the sqlmine program.') END
    FROM _sqlmine_all
  )
),
_sqlmine_named AS (
{% with itemsets = "_sqlmine_itemsets", keys = none, has_codes = false %}{% include "rules/named.sql" %}{% endwith %}

)
