-- Outside the split that a sentence or a statement belongs to, its sentences are dropped whole.
UPDATE selection
SET dropped = leaks.reason
FROM (
    SELECT line, split, min(kind) || ' belongs to another split' AS reason
    FROM uses ANTI JOIN owners USING (kind, key, split)
    WHERE kind = 'sentence' OR NOT getvariable('shared_statements')
    GROUP BY line, split
) AS leaks
WHERE dropped IS NULL AND selection.line = leaks.line AND selection.split = leaks.split;
