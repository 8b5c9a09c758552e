-- One row per relation and per qualifier of the dataset, with its facts in each split.
WITH uses AS (
    SELECT 'relation' AS role, relation_id AS id, relation AS label, split FROM facts
    UNION ALL
    SELECT 'qualifier', qualifier_id, qualifier, split FROM facts
)
SELECT
    role, id, label,
    count(*) AS facts,
    count(*) FILTER (split = 'train') AS train,
    count(*) FILTER (split = 'dev') AS dev,
    count(*) FILTER (split = 'test') AS test
FROM uses
WHERE id IS NOT NULL
GROUP BY ALL
ORDER BY role DESC, facts DESC, label
