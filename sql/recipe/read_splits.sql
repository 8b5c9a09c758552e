-- One row per line of a recipe-splits.csv that is in one of the wanted parts. A build's own negatives are not handed on.
SELECT DISTINCT
    kind,
    coalesce(key, error('a line has no key')),
    CASE WHEN split IN ('train', 'dev', 'test') OR part = 'renamed' THEN coalesce(split, '') ELSE error('a line has no split') END
FROM read_csv(
    $file,
    header = true,
    auto_detect = false,
    hive_partitioning = false,
    columns = {part: 'VARCHAR', kind: 'VARCHAR', key: 'VARCHAR', split: 'VARCHAR'}
)
WHERE list_contains($parts, part) AND NOT (part = 'ledger' AND kind = 'negative' AND list_contains($parts, 'held out'))
ORDER BY ALL
