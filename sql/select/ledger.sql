-- One row per article, sentence and statement that this folder has ever assigned to a split, and per held-out negative.
SELECT 'article' AS kind, document_id AS key, split FROM article_splits
UNION
SELECT 'article', document_id, split FROM negatives
UNION
FROM owners
UNION
SELECT unnest(if(split = 'train', ['sentence'], ['sentence', 'negative'])), wording_of(text), split
FROM negatives JOIN sentences USING (sentence_id)
UNION
FROM ledger WHERE kind = 'negative'
ORDER BY ALL
