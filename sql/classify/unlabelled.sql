{# The rows to label. In: inputs, number (its column of row numbers), features. Out: number, f0, f1, ... #}
SELECT {{ number }} AS number
{% for feature in features %}
  , {{ feature }} AS f{{ loop.index0 }}
{% endfor %}
FROM {{ inputs }}
