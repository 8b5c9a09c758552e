-- One row per split assignment of the folder, with the articles and the facts that were assigned here.
FROM ledger
UNION
SELECT 'article', document_id, split FROM article_splits
UNION
SELECT 'statement', key, split FROM tuple_splits WHERE is_fact
ORDER BY ALL
