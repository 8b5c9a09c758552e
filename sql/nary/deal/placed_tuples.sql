-- One row per offered tuple whose article and whose three items belong to the same split. The orders of the same three
-- items go together, since one gives another away.
SELECT offered_tuples.*, split
FROM offered_tuples
JOIN article_splits USING (document_id)
SEMI JOIN tuple_splits ON key = trio_key(item_ids) AND tuple_splits.split = article_splits.split
ORDER BY document_id, paragraph, item_ids
