-- One row per article that offers a tuple, with its split. New articles are split in groups and in a seeded order,
-- 60:20:20 among themselves: to fill what the build's dev lacks would put the facts that span sentences all there.
-- As in the build, --splits-from sends them to train, and --test-after keeps them out of test.
WITH articles AS (
    SELECT
        document_id,
        coalesce(leader, document_id) AS leader,
        bool_or(is_fact) AS has_fact,
        uses.split AS settled_split,
        coalesce(uses.split, members.split) AS split
    FROM uses LEFT JOIN members USING (document_id)
    GROUP BY ALL
),
positions AS (
    SELECT
        leader,
        (sum(count(*)) OVER (PARTITION BY has_fact ORDER BY shuffled(leader)) - count(*) / 2)
            / sum(count(*)) OVER (PARTITION BY has_fact) AS position
    FROM articles
    WHERE split IS NULL
    GROUP BY leader, has_fact
),
proposed AS (
    SELECT
        *,
        coalesce(split, CASE WHEN position < 0.6 THEN 'train' WHEN position < 0.8 THEN 'dev' ELSE 'test' END)
            AS proposed_split
    FROM articles LEFT JOIN positions USING (leader)
)
SELECT
    document_id,
    coalesce(settled_split, if(proposed_split IN getvariable('open_splits'), proposed_split, 'train')) AS split
FROM proposed
ORDER BY document_id
