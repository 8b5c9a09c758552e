-- One row per sentence that --negatives adds. It names two items, no fact aligns with it or with a copy of it, and no
-- qualified statement joins its items, as one would where the sentence and Wikidata only disagree on a date.
WITH named AS (
    SELECT DISTINCT sentence_id, value FROM mentions WHERE kind = 'item' AND getvariable('negatives') > 0
),
pairs AS MATERIALIZED (
    SELECT sentence_id, heads.value AS head_id, tails.value AS tail_id
    FROM named AS heads JOIN named AS tails USING (sentence_id)
    WHERE heads.value <> tails.value
),
plain AS (
    SELECT sentence_id, title, wording_of(text) AS wording
    FROM sentences
    SEMI JOIN pairs USING (sentence_id)
    ANTI JOIN (FROM pairs SEMI JOIN qualified USING (head_id, tail_id)) USING (sentence_id)
    WHERE NOT incomplete
    QUALIFY row_number() OVER (PARTITION BY wording ORDER BY sentence_id) = 1
),
placed AS (
    -- An article with no split yet takes one from the first digit of its hash.
    SELECT
        sentence_id,
        title,
        coalesce(split, CASE WHEN shuffled(title) < '3' THEN 'test' WHEN shuffled(title) < '5' THEN 'dev' ELSE 'train' END)
            AS split
    FROM plain
    ANTI JOIN selection USING (wording)
    LEFT JOIN dealt USING (title)
    WHERE wording NOT IN (SELECT wording_of(text) FROM excluded UNION SELECT wording_of(sentence) FROM earlier_facts)
),
allowances AS (
    -- A dev and a test that were verified, inherited or chosen by date stay as they are.
    SELECT split, round(count(DISTINCT line) * getvariable('negatives')) AS allowed
    FROM kept
    WHERE split = 'train'
        OR NOT getvariable('verified') AND getvariable('splits_from') IS NULL AND getvariable('test_after') IS NULL
    GROUP BY split
)
SELECT sentence_id, title, split
FROM placed JOIN allowances USING (split)
QUALIFY row_number() OVER (PARTITION BY split ORDER BY shuffled(sentence_id)) <= allowed
ORDER BY title, sentence_id
