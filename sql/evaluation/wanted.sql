{# Some of the training rows. In: rows (numbered), wanted (number). #}
SELECT r.* FROM {{ rows }} r JOIN {{ wanted }} w ON w.number = r.number
