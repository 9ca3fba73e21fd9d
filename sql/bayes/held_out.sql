{# Predict each training row without itself, or without its group, with no refit.
   In: rows (number, actual, grp if `grouped`, features), terms, sums (of the numbers), grouped.
   Out: number, actual, class, n, p0, p1, ... #}
{% from "bayes/_blocks.sql" import constant_in, in_blocks %}
{% from "bayes/_decision.sql" import decided, with_probabilities %}
{% from "bayes/_evidence.sql" import number_lines, value_lines, words_of %}
{% from "bayes/_features.sql" import real %}
{% from "bayes/_folds.sql" import if_in, in_fold, of_counts, of_kernels, of_normals %}
{% set blocks, columns = terms.blocks, "number, actual" ~ (", grp" if grouped else "") %}
WITH evidence AS (
  {# The log priors, less the constant that all classes share. #}
  SELECT number, actual, block
  {% for slot in blocks.slots %}
    , CASE WHEN rows_{{ slot }} = 0 THEN {{ real(terms.log_of_zero) }}
           ELSE {{ "0e0" if terms.method.prior == "uniform" else "ln(rows_%d)" % slot }} END AS l_{{ slot }}
  {% endfor %}
  FROM (
    SELECT number, actual, block
    {% for slot in blocks.slots %}
      , {{ constant_in(slot, terms.padded_rows, blocks) }}
        - {{ in_fold(if_in(slot, blocks, 1), "block", grouped) }} AS rows_{{ slot }}
    {% endfor %}
    FROM {{ in_blocks(rows, blocks) }}
  )

  {% if terms.normals %}
  UNION ALL
  {{ of_normals(number_lines(rows, columns, terms, sums), blocks, grouped) }}
  {% endif %}

  {% if terms.grids %}
  UNION ALL
  {{ of_kernels(value_lines(rows, columns, terms, sums, terms.grids), terms, grouped) }}
  {% endif %}

  {% if terms.categories %}
  {% set lines = value_lines(rows, columns, terms, terms.tables["values"], terms.categories) %}
  UNION ALL
  {{ of_counts("(SELECT *, 1 AS times FROM %s)" % lines, terms, grouped, is_text=false) }}
  {% endif %}

  {% for index in terms.texts %}
  {% set lines %}
  (
    SELECT *
    FROM (SELECT *, count(*) AS times FROM {{ words_of(rows, columns, index) }} GROUP BY ALL) w
    JOIN {{ terms.tables["words"] }} t USING (feature, value)
  )
  {% endset %}
  UNION ALL
  {{ of_counts(lines, terms, grouped, is_text=true) }}
  {% endfor %}
),
scored AS (
  SELECT number, actual, 1::BIGINT AS n, block
    {% for slot in blocks.slots %}, sum(l_{{ slot }}) AS s{{ slot }}{% endfor +%}
  FROM evidence
  GROUP BY number, actual, block
)
{{ with_probabilities("number, actual, class, n", decided("scored", terms, with_runner_up=false), blocks) }}
