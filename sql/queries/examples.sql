-- One row per example: a fact for each of the ten commonest pairs of relation and qualifier.
SELECT coalesce(items.name, head_text) AS head, relation, tail_text AS tail, qualifier, value_text AS value
FROM facts
JOIN (SELECT min(fact_id) AS fact_id, count(*) AS uses FROM facts GROUP BY relation, qualifier) USING (fact_id)
LEFT JOIN items ON item_id = head_id
ORDER BY uses DESC, relation, qualifier
LIMIT 10
