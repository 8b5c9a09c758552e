-- One row per row of `stored`, with the plain key in place of each hashed one that this build's inputs have.
WITH known AS (
    SELECT 'article' AS kind, document_id AS plain FROM articles
    UNION
    SELECT 'statement', statement_of(head_id, relation_id, tail_kind, tail_id) FROM alignments
    UNION
    SELECT 'fact', fact_of(sentence, head_id, relation_id, tail_id, qualifier_id, value) FROM alignments
)
SELECT DISTINCT stored.kind, coalesce(plain, key) AS key, split
FROM stored LEFT JOIN known ON known.kind = stored.kind AND hashed(plain) = key
ORDER BY ALL
