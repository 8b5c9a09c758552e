-- One row per example: a fact for each of the ten commonest pairs of relation and qualifier.
SELECT coalesce(items.name, head_text) AS head, relation, tail_text AS tail, qualifier, value_text AS value
FROM facts LEFT JOIN items ON item_id = head_id
WINDOW pair AS (PARTITION BY relation, qualifier)
QUALIFY fact_id = min(fact_id) OVER pair
ORDER BY count(*) OVER pair DESC, relation, qualifier
LIMIT 10
