-- One row per part of the corpus and subject that stands for any item, with that item, or none if several fit equally.
-- An article's subject is its title. That of a user's document is an id, or else a name, or else an alias.
-- The rows of a part lie together, so that it reads no others.
WITH written AS (
    SELECT DISTINCT subject FROM pages WHERE getvariable('is_own_corpus') AND subject IS NOT NULL
),
names AS (
    SELECT item_id, name, 3 AS rank FROM items UNION ALL SELECT item_id, unnest(aliases), 5 FROM items
),
-- The lowest rank wins: an id, a title, a name as it is spelt and then in any case, and an alias likewise.
fitting AS (
    SELECT subject, item_id, 0 AS rank FROM written JOIN items ON item_id = subject
    UNION ALL
    SELECT title, item_id, 1 FROM titles SEMI JOIN pages ON titles.title = subject
    UNION ALL
    SELECT subject, item_id, if(name = subject, rank - 1, rank) FROM written JOIN names ON lower(name) = lower(subject)
),
chosen AS (
    SELECT subject, if(count(DISTINCT item_id) = 1, min(item_id), NULL) AS item_id
    FROM (FROM fitting QUALIFY rank = min(rank) OVER (PARTITION BY subject))
    GROUP BY subject
)
SELECT DISTINCT origin, subject, item_id
FROM pages JOIN chosen USING (subject)
ORDER BY origin, subject
