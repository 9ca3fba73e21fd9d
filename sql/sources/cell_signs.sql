{# How many cells of a text column look like lists, and in which way. In: source, column, marks.
   Out: the cells with any text; in brackets; in a call such as c(...); with a quote; with a backslash; with a key;
   with each of the marks. #}
{% from "sources/_cells.sql" import bracketed, called %}
SELECT count(cell),
       count(CASE WHEN left(cell, 1) IN ('[', '{', '(') AND {{ matches("cell", bracketed) }} THEN 1 END),
       count(CASE WHEN right(cell, 1) = ')' AND {{ matches("cell", called) }} THEN 1 END),
       count(CASE WHEN contains(cell, '"') OR contains(cell, {{ "'" | text }}) THEN 1 END),
       count(CASE WHEN contains(cell, {{ "\\" | text }}) THEN 1 END),
       count(CASE WHEN contains(cell, '{') AND {{ matches("cell", "(?s)\\[?\\s*\\{\\s*[\"'][^\"']*[\"']\\s*:.*") }}
                  THEN 1 END)
       {% for mark in marks %}
       , count(CASE WHEN contains(cell, {{ mark | text }}) THEN 1 END)
       {% endfor %}
FROM (SELECT nullif(trim({{ column | name }}::STRING), '') AS cell FROM {{ source }})
