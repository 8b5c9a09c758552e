-- One round of the long-tail filter. Dropping a qualifier can make a relation rare, so it runs until nothing changes.
UPDATE selection
SET dropped = rare.reason
FROM (
    SELECT
        fact_id,
        CASE
            WHEN count(*) OVER relation < getvariable('min_count') THEN 'rare relation'
            WHEN qualifier_id IS NULL THEN if(bool_or(split = 'train') OVER relation, NULL, 'label not in train')
            WHEN count(*) OVER qualifier < getvariable('min_count') THEN 'rare qualifier'
            WHEN NOT (bool_or(split = 'train') OVER relation AND bool_or(split = 'train') OVER qualifier)
                THEN 'label not in train'
        END AS reason
    FROM kept ANTI JOIN superseded_facts USING (fact_id)
    WINDOW relation AS (PARTITION BY relation_id), qualifier AS (PARTITION BY qualifier_id)
) AS rare
WHERE selection.fact_id = rare.fact_id AND rare.reason IS NOT NULL;
