-- A sentence or a statement that recurs belongs to the split that has most of it. Elsewhere its sentences go whole,
-- since a sentence left without one of its facts would teach a model to miss it. Statements with the same head,
-- relation and tail count as one: they differ only in qualifiers, and one gives the other away.
UPDATE selection
SET dropped = trespasses.reason
FROM (
    WITH uses AS (
        SELECT wording, split, wording AS used, 'sentence belongs to another split' AS reason FROM kept
        UNION
        SELECT wording, split, concat_ws(' ', head_id, relation_id, tail_id), 'statement belongs to another split' FROM kept
    ),
    owners AS (
        SELECT used, split
        FROM uses
        GROUP BY used, split
        QUALIFY row_number() OVER (PARTITION BY used ORDER BY count(*) DESC, shuffled(used || split)) = 1
    )
    SELECT wording, split, min(reason) AS reason FROM uses ANTI JOIN owners USING (used, split) GROUP BY wording, split
) AS trespasses
WHERE dropped IS NULL AND selection.wording = trespasses.wording AND selection.split = trespasses.split;
