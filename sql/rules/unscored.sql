{# Contenders as plain results again. In: contenders. #}
SELECT * {{ without(["score", "tie"]) }} FROM {{ contenders }}
