-- One row per article whose split is settled. Articles are dealt out in a seeded order. The paper has 1,000 dev and
-- 4,000 test sentences among 44,840; a smaller build keeps those counts for as long as that leaves 70% to train on.
CREATE TABLE dealt AS
WITH shares AS (
    SELECT
        if(getvariable('test_after') IS NULL, least(4000 / least(count(DISTINCT line), 44840), 0.2), 0) AS test,
        least(1000 / least(count(DISTINCT line), 44840), 0.1) AS dev
    FROM kept
),
places AS (
    SELECT title, cume_dist() OVER (ORDER BY shuffled(title)) AS place FROM (SELECT DISTINCT title FROM kept)
),
claims AS (
    SELECT title, 'test' AS split, 1 AS precedence FROM kept SEMI JOIN recent USING (fact_id)
    UNION
    SELECT title, split, 2 FROM earlier_facts
    UNION
    SELECT
        title,
        CASE
            WHEN getvariable('splits_from') IS NOT NULL THEN 'train'
            WHEN place <= test THEN 'test'
            WHEN place <= test + dev THEN 'dev'
            ELSE 'train'
        END,
        3
    FROM places, shares
)
SELECT title, arg_min(split, precedence) AS split FROM claims GROUP BY title;

UPDATE selection SET split = dealt.split FROM dealt WHERE dropped IS NULL AND selection.title = dealt.title;

-- An article that was put in dev or test for a purpose brings only the sentences that serve it.
UPDATE selection
SET dropped = 'other sentence of a held-out article'
WHERE dropped IS NULL
    AND (getvariable('splits_from') IS NOT NULL AND split <> 'train' OR getvariable('test_after') IS NOT NULL AND split = 'test')
    AND wording NOT IN (SELECT wording_of(sentence) FROM earlier_facts WHERE split <> 'train')
    AND line NOT IN (SELECT line FROM kept SEMI JOIN recent USING (fact_id));

UPDATE selection SET dropped = 'excluded sentence'
WHERE dropped IS NULL AND split = 'train' AND wording IN (SELECT wording_of(text) FROM excluded);
