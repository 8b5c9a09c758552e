-- One row per split assignment. What was ever in dev or test stays out of train.
CREATE VIEW settled AS SELECT kind, key, min(split) AS split FROM ledger GROUP BY kind, key;

-- One row per paragraph and three items that it offers, in whatever order.
CREATE TABLE uses AS
SELECT document_id, paragraph, trio_key(item_ids) AS key, count(relation) > 0 AS is_fact, split
FROM offered_tuples LEFT JOIN (SELECT key AS document_id, split FROM settled WHERE kind = 'article') USING (document_id)
GROUP BY ALL;

-- One row per fact that new articles share with one another or with a split, the least shared first.
WITH new AS (
    SELECT key, list_sort(list(DISTINCT document_id)) AS document_ids
    FROM uses
    WHERE is_fact AND split IS NULL
    GROUP BY key
),
assigned_before AS (
    SELECT key, histogram(split) AS splits
    FROM (SELECT key, split FROM uses WHERE is_fact UNION ALL SELECT key, split FROM settled WHERE kind = 'statement')
    WHERE split IS NOT NULL
    GROUP BY key
)
SELECT document_ids, splits
FROM new LEFT JOIN assigned_before USING (key)
WHERE len(document_ids) <= getvariable('largest_group')
ORDER BY len(document_ids), key
