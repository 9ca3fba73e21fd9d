{# Most pairs occur once or twice. Counting them in an array of buckets first spares making a group for
   each, since no pair is more frequent than its bucket.
   In: held, pairs (the same, or without positions), radix, buckets, least (of the counts wanted).
   Out: the rows of `held` that may be frequent. #}
{% from "apriori/_tiers.sql" import hit_weight_in with context %}
{% set bucket = remainder("pair", buckets, is_narrow=radix ** 2 < 2 ** 31) %}
SELECT h.*
FROM {{ held }} h
JOIN (
  SELECT {{ bucket }} AS bucket
  FROM {{ pairs }}
  GROUP BY 1
  HAVING {{ "sum(%s)" % hit_weight_in("tier") if search.traits else "count(*)" }} >= {{ least }}
) filled ON filled.bucket = {{ bucket }}
