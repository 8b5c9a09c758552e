-- One row per article that has a split. New ones are assigned in groups, in a seeded order, to fill what test and then dev
-- lack of their shares. The paper has 1,000 dev and 4,000 test sentences among 44,840; a smaller build keeps those
-- counts for as long as that leaves 70% to train on. An article with no complete sentence is of use only to train.
CREATE TABLE article_splits AS
WITH articles AS (
    SELECT
        document_id,
        is_usable,
        coalesce(leader, document_id) AS leader,
        coalesce(pinned.split, members.split, if(getvariable('splits_from') IS NULL, NULL, 'train')) AS split
    FROM (SELECT document_id, bool_or(incomplete IS NULL) AS is_usable FROM kept GROUP BY document_id)
    LEFT JOIN pinned USING (document_id)
    LEFT JOIN members USING (document_id)
),
shares AS (
    SELECT
        if(getvariable('test_after') IS NULL, least(4000 / least(count(DISTINCT line), 44840), 0.2), 0) AS test,
        least(1000 / least(count(DISTINCT line), 44840), 0.1) AS dev
    FROM kept
),
room AS (
    SELECT
        greatest(round(any_value(test) * count(*) - count(*) FILTER (split = 'test'), 6), 0) AS test,
        greatest(round(any_value(dev) * count(*) - count(*) FILTER (split = 'dev'), 6), 0) AS dev
    FROM articles, shares
),
places AS (
    SELECT leader, sum(count(*)) OVER (ORDER BY shuffled(leader)) - (count(*) - 1) / 2 AS place
    FROM articles
    WHERE split IS NULL AND is_usable
    GROUP BY leader
)
SELECT
    document_id,
    coalesce(split, CASE WHEN place <= test THEN 'test' WHEN place <= round(test + dev, 6) THEN 'dev' ELSE 'train' END) AS split
FROM articles LEFT JOIN places USING (leader), room
UNION
FROM pinned;

UPDATE selection
SET split = article_splits.split
FROM article_splits
WHERE dropped IS NULL AND selection.document_id = article_splits.document_id;

UPDATE selection SET dropped = 'incomplete: ' || incomplete, split = NULL WHERE split <> 'train' AND incomplete IS NOT NULL;

-- An article that was put in dev or test for a purpose brings only the facts that serve it.
UPDATE selection
SET dropped = if(
    wording IN (SELECT key FROM inherited WHERE kind = 'line'),
    'not in the earlier build''s dev or test',
    'other sentence of a held-out article'
)
WHERE dropped IS NULL
    AND (getvariable('splits_from') IS NOT NULL AND split <> 'train' OR getvariable('test_after') IS NOT NULL AND split = 'test')
    AND NOT is_inherited
    AND line NOT IN (SELECT line FROM kept SEMI JOIN recent USING (fact_id));
