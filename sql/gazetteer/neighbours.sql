-- One row per wanted item, with the other wanted items that share a statement with it. A common noun is its own
-- neighbour if it has a statement of numbers alone, such as a boiling point at a pressure, which no other name can bear out.
-- So is a noun with a capital, such as "Revenue", if no statement makes it the head or the tail of another item.
WITH stated AS MATERIALIZED (
    SELECT head_id, if(tail_kind = 'item', tail_id, NULL) AS tail_id, if(value_kind = 'item', value, NULL) AS value
    FROM statements SEMI JOIN wanted ON head_id = item_id
),
pairs AS MATERIALIZED (
    FROM (
        SELECT head_id AS one, tail_id AS other FROM edges
        UNION ALL SELECT head_id, tail_id FROM stated
        UNION ALL SELECT head_id, value FROM stated
    )
    WHERE one <> other AND one IN (FROM wanted) AND other IN (FROM wanted)
    UNION ALL
    SELECT head_id, head_id FROM stated SEMI JOIN (FROM lexicon WHERE name = lower(name)) ON head_id = item_id
    WHERE tail_id IS NULL AND value IS NULL
    UNION ALL
    SELECT head_id, head_id
    FROM stated
    SEMI JOIN (FROM lexicon WHERE title IS NULL AND name[2:] = lower(name[2:])) ON head_id = item_id
    ANTI JOIN edges USING (head_id)
    ANTI JOIN edges AS inward ON inward.tail_id = stated.head_id
    WHERE stated.tail_id IS NULL AND value IS NULL
)
SELECT one, list(other) FROM (SELECT one, other FROM pairs UNION SELECT other, one FROM pairs) GROUP BY one
