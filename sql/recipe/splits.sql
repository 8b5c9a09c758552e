-- One row per line of recipe-splits.csv. Keys that hold an id or a name are hashed: a sentence's is a hash already.
WITH parts AS (
    SELECT 'ledger' AS part, * FROM ledger
    UNION ALL
    -- A fact that a reviewer wrote is copied with its sentence, so only if this dataset has it.
    SELECT 'inherited', *
    FROM inherited
    WHERE kind <> 'addition' OR (if(kind = 'addition', key, NULL) ->> 'fact_id') IN (SELECT fact_id FROM facts)
    UNION ALL
    SELECT 'held out', * FROM inheritance WHERE kind NOT IN ('article', 'sentence', 'statement')
    UNION ALL
    SELECT 'renamed', 'fact_id', fact_id || ' ' || first_fact_id, NULL FROM renamed
)
SELECT DISTINCT
    part,
    kind,
    if(kind IN ('article', 'statement', 'fact') AND NOT is_hashed(key), hashed(key), key) AS key,
    split
FROM parts
ORDER BY ALL
