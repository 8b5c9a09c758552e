-- One row per article that has an item for each slot of some relation, as the `tag` stage reads it.
-- Fuzzy matches are left out, since no verifier reads these tuples.
WITH certain AS (
    FROM links WHERE source <> 'loose'
),
present AS (
    SELECT document_id, item_id FROM certain UNION SELECT document_id, item_id FROM articles WHERE item_id IS NOT NULL
),
passed AS (
    SELECT document_id
    FROM present JOIN fillers USING (item_id)
    GROUP BY document_id, relation
    HAVING count(DISTINCT slot) = 3 AND count(DISTINCT item_id) >= 3
)
SELECT
    document_id,
    list_sort(list({start: start, stop: stop, value: item_id, source: source})) AS named,
    []::VARCHAR[] AS strings
FROM certain SEMI JOIN passed USING (document_id)
GROUP BY document_id
ORDER BY document_id
