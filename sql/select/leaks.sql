-- A sentence or a statement that recurs belongs to one split: test if it is recent, else its split in the earlier
-- build, else the split that has most of it. In the others its sentences are dropped whole.
UPDATE selection
SET dropped = trespasses.reason
FROM (
    WITH facts AS (
        SELECT line, split, wording, triplet, if(fact_id IN (FROM recent), 1, 3) AS precedence FROM kept
        UNION ALL
        SELECT NULL, split, wording_of(sentence), triplet_of(head_id, relation_id, tail_id), 2 FROM earlier_facts
    ),
    uses AS (
        SELECT line, split, precedence, wording AS used, 'sentence belongs to another split' AS reason FROM facts
        UNION
        SELECT line, split, precedence, triplet, 'statement belongs to another split' FROM facts
        WHERE NOT getvariable('shared_statements')
    ),
    owners AS (
        SELECT used, split
        FROM uses
        GROUP BY used, split
        QUALIFY row_number() OVER (PARTITION BY used ORDER BY min(precedence), count(*) DESC, shuffled(used || split)) = 1
    )
    SELECT line, split, min(reason) AS reason FROM uses ANTI JOIN owners USING (used, split) GROUP BY line, split
) AS trespasses
WHERE dropped IS NULL AND selection.line = trespasses.line AND selection.split = trespasses.split;
