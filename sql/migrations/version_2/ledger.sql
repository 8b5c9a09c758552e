-- One row per article, sentence and statement that a build of format version 1 assigned to a split, and per held-out negative.
WITH lines AS (
    SELECT
        title, split, wording_of(sentence) AS wording, statement_of(head_id, relation_id, tail_kind, tail_id) AS statement,
        coalesce(dropped LIKE '% belongs to another split' OR dropped LIKE 'other sentence %', false) AS was_shut_out
    FROM aligned_facts
    WHERE split IS NOT NULL
    UNION ALL
    SELECT negatives.title, split, wording_of(text), NULL, false FROM negatives JOIN sentences USING (sentence_id)
),
-- What was shut out of dev or test, and is in no other line there, goes to train. Otherwise it could come back.
claims AS (
    SELECT DISTINCT unnest(['sentence', 'statement']) AS kind, unnest([wording, statement]) AS key,
        if(was_shut_out, 'train', split) AS split
    FROM lines
)
SELECT DISTINCT 'article' AS kind, title AS key, split FROM lines
UNION ALL
SELECT DISTINCT 'negative', wording, split FROM lines WHERE statement IS NULL AND split <> 'train'
UNION ALL (
    FROM claims
    WHERE key IS NOT NULL
    -- Dev and test both keep a statement that one has the other way round.
    QUALIFY rank() OVER (PARTITION BY kind, key ORDER BY split = 'train', getvariable('shared_statements') AND split = 'dev') = 1
)
