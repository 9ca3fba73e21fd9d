{# The labels of a taxonomy's groups, as a query. #}
{% macro group_labels(vocabulary) %}SELECT label FROM {{ vocabulary }} WHERE NOT is_own{% endmacro %}

{# The labels of the items with these spellings, as a query. #}
{% macro own_labels(vocabulary, spellings) -%}
  SELECT label FROM {{ vocabulary }} WHERE is_own AND spelling IN ({{ spellings | map("text") | join(", ") }})
{%- endmacro %}

{# Whether the options of mining let an item be a consequent of its own. #}
{% macro may_be_offered(label, vocabulary, named) -%}
  {{ label }} NOT IN ({{ group_labels(vocabulary) }})
  {% if named.consequent %}
  AND {{ label }} IN ({{ own_labels(vocabulary, named.consequent) }})
  {% endif %}
  {% if named.exclude_items %}
  AND {{ label }} NOT IN ({{ own_labels(vocabulary, named.exclude_items) }})
  {% endif %}
{%- endmacro %}
