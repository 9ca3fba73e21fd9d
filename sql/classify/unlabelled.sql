{# The rows to label. In: inputs. Out: number, f0, f1, ... #}
SELECT {{ inputs.number }} AS number
{% for feature in inputs.features %}
  , {{ feature }} AS f{{ loop.index0 }}
{% endfor %}
FROM {{ inputs.table }}
