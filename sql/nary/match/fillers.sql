-- One row per relation, argument slot and item that fits the slot: it has every statement that the slot takes part in.
WITH uses AS (
    SELECT relation, statement, slot, count(*) OVER (PARTITION BY relation, slot) AS needed
    FROM patterns, unnest(slots) AS used(slot)
    WHERE slot <= 3
)
SELECT relation, slot, item_ids[slot] AS item_id
FROM uses JOIN matches USING (statement)
GROUP BY relation, slot, item_id, needed
HAVING count(DISTINCT statement) = needed
ORDER BY ALL
