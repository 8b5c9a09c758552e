-- Deal the articles out in a seeded order. The paper has 1,000 dev and 4,000 test sentences among 44,840; a smaller
-- build keeps those counts for as long as that leaves 70% to train on.
UPDATE selection
SET split = dealt.split
FROM (
    WITH shares AS (
        SELECT least(4000 / least(count(DISTINCT wording), 44840), 0.2) AS test,
               least(1000 / least(count(DISTINCT wording), 44840), 0.1) AS dev
        FROM kept
    ),
    places AS (
        SELECT title, cume_dist() OVER (ORDER BY shuffled(title)) AS place
        FROM (SELECT DISTINCT title FROM kept)
    )
    SELECT title, CASE WHEN place <= test THEN 'test' WHEN place <= test + dev THEN 'dev' ELSE 'train' END AS split
    FROM places, shares
) AS dealt
WHERE selection.title = dealt.title;
