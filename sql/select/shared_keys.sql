-- One row per sentence or statement that new articles share with one another or with a split, those of the fewest articles first.
WITH article_keys AS (
    SELECT DISTINCT kind, key, document_id, pinned.split
    FROM uses LEFT JOIN pinned USING (document_id)
    WHERE kind = 'sentence' OR NOT getvariable('shared_statements')
),
new AS (
    SELECT kind, key, list(document_id ORDER BY document_id) AS document_ids FROM article_keys WHERE split IS NULL GROUP BY ALL
),
-- An article that joined a test split of recent facts would lose all its other sentences.
assigned_before AS (
    SELECT kind, key, histogram(split) AS splits
    FROM (SELECT kind, key, split FROM article_keys UNION ALL FROM settled)
    WHERE split <> 'test' OR split = 'test' AND getvariable('test_after') IS NULL
    GROUP BY ALL
)
SELECT document_ids, splits
FROM new LEFT JOIN assigned_before USING (kind, key)
WHERE len(document_ids) <= getvariable('largest_group') AND (len(document_ids) > 1 OR splits IS NOT NULL)
    AND getvariable('splits_from') IS NULL
ORDER BY len(document_ids), key
