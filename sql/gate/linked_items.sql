-- One row per item that is named in an article that is tagged, with what a pronoun must agree with.
-- The whole lexicon is read only if a linker has found an item that the part does not know.
WITH tagged AS (SELECT document_id FROM open_articles UNION ALL SELECT document_id FROM other_articles),
linked AS (SELECT DISTINCT item_id FROM links SEMI JOIN tagged USING (document_id))
SELECT item_id, gender, is_human FROM known_items SEMI JOIN linked USING (item_id)
UNION ALL
SELECT item_id, gender, is_human FROM lexicon SEMI JOIN (FROM linked ANTI JOIN known_items USING (item_id)) USING (item_id)
ORDER BY item_id
