-- One row per offered tuple, split 60:20:20 by its three items alone, wherever they are mentioned.
WITH hashed AS (
    SELECT *, ('0x' || left(shuffled('split ' || trio_key(item_ids)), 8))::BIGINT % 5 AS fifth FROM offered_tuples
)
SELECT * EXCLUDE (fifth), CASE fifth WHEN 4 THEN 'test' WHEN 3 THEN 'dev' ELSE 'train' END AS split
FROM hashed
ORDER BY document_id, paragraph, item_ids
