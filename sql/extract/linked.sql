-- One row per item that a document with predictions names or is about, with its dates and its statements.
-- A plain statement has its tail for a value, since that is all that can bear it out.
WITH wanted AS MATERIALIZED (
    SELECT item_id FROM links SEMI JOIN predictions USING (document_id)
    UNION SELECT item_id FROM articles SEMI JOIN predictions USING (document_id)
),
stated AS (
    SELECT head_id AS item_id, list((relation_id, tail_id, qualifier_id, coalesce(value, tail_id))) AS held
    FROM statements SEMI JOIN wanted ON head_id = item_id
    WHERE tail_id IN (FROM wanted) OR value IN (FROM wanted)
    GROUP BY head_id
)
SELECT
    (item_id, title, name, aliases, gender, is_human),
    list_filter([born, died], lambda time: time IS NOT NULL),
    coalesce(held, [])
FROM lexicon SEMI JOIN wanted USING (item_id) LEFT JOIN stated USING (item_id)
