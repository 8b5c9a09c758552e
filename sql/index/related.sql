-- One row per subject of an article and item that one of its statements names, as the tail or as a qualifier's value.
WITH subjects AS (
    SELECT item_id AS head_id FROM titles SEMI JOIN pages USING (title)
),
named AS (
    SELECT head_id, tail_id AS item_id FROM edges
    UNION ALL
    SELECT head_id, value FROM claims WHERE value_kind = 'item'
)
SELECT DISTINCT head_id, item_id
FROM named SEMI JOIN subjects USING (head_id)
ORDER BY ALL
