-- One row per sentence that could be a negative. It names two items, and has neither a period nor a cue together with a
-- value of the cue's kind. Either the verifier firmly rejects all its facts, which makes it a near miss, or none aligns
-- and no qualified statement joins its items, as one would where the sentence and Wikidata only disagree on a date.
CREATE TABLE negative_candidates AS
WITH named AS (
    SELECT DISTINCT sentence_id, value FROM mentions WHERE kind = 'item' AND source <> 'loose' AND getvariable('negatives') > 0
),
pairs AS MATERIALIZED (
    SELECT sentence_id, heads.value AS head_id, tails.value AS tail_id
    FROM named AS heads JOIN named AS tails USING (sentence_id)
    WHERE heads.value <> tails.value
),
aligned AS (
    SELECT wording, bool_and(score < getvariable('firm_below') AND dropped LIKE 'unstated%') AS is_near_miss
    FROM selection
    GROUP BY wording
),
candidates AS MATERIALIZED (
    SELECT
        sentence_id, document_id, title, text, wording_of(text) AS wording, coalesce(is_near_miss, false) AS is_near_miss,
        wording_of(text) IN (SELECT key FROM ledger WHERE kind = 'negative') AS was_held_out
    FROM sentences
    SEMI JOIN open_articles USING (document_id)
    SEMI JOIN pairs USING (sentence_id)
    LEFT JOIN aligned ON aligned.wording = wording_of(text)
    WHERE NOT incomplete AND (is_near_miss OR aligned.wording IS NULL AND sentence_id NOT IN (
        SELECT sentence_id FROM pairs SEMI JOIN statements USING (head_id, tail_id)
    ))
),
suspect AS (
    SELECT sentence_id
    FROM (SELECT sentence_id, unnest(words_of(text)) AS word FROM candidates) JOIN cues USING (word)
    SEMI JOIN value_kinds USING (sentence_id, kind)
    UNION
    SELECT sentence_id FROM mentions WHERE role IN ('start', 'end')
)
-- An article with no split yet takes one from the first digit of its hash.
SELECT
    candidates.*,
    coalesce(split, CASE
        WHEN getvariable('splits_from') IS NOT NULL OR shuffled(document_id) >= '5' THEN 'train'
        WHEN shuffled(document_id) >= '3' THEN 'dev'
        ELSE 'test'
    END) AS split
FROM candidates LEFT JOIN article_splits USING (document_id)
WHERE was_held_out OR sentence_id NOT IN (FROM suspect);

-- One row per split that gets negatives. A dev and a test that were verified, inherited or chosen by date get no more.
CREATE VIEW allowances AS
SELECT split, round(count(DISTINCT line) * getvariable('negatives'))::BIGINT AS most
FROM kept
WHERE split = 'train' OR NOT getvariable('verified') AND getvariable('splits_from') IS NULL AND getvariable('test_after') IS NULL
GROUP BY split;
