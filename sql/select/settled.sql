-- One row per article, sentence and statement that has a split already. What was ever in dev or test stays out of
-- train. Beyond that, the build of --splits-from goes before this folder's own past. A renamed article keeps its split.
CREATE TABLE settled AS
WITH renamed_articles AS (
    SELECT 'article' AS kind, document_id AS key, max(split) FILTER (split <> 'train') AS held_out_split
    FROM renamed JOIN ledger ON kind = 'article' AND key = earlier_document_id
    WHERE document_id NOT IN (SELECT key FROM ledger WHERE kind = 'article')
    GROUP BY document_id
),
own AS (
    FROM ledger UNION ALL SELECT kind, key, coalesce(held_out_split, 'train') FROM renamed_articles
)
SELECT kind, key, split
FROM (SELECT *, false AS is_own FROM inherited UNION ALL SELECT *, true FROM own)
WHERE kind IN ('article', 'sentence', 'statement')
QUALIFY rank() OVER (PARTITION BY kind, key ORDER BY split = 'train', is_own) = 1;

CREATE VIEW held_out AS SELECT key FROM settled WHERE split <> 'train';
