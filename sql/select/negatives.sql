-- One row per sentence that --negatives adds, or that the build of --splits-from has as a negative in dev or test.
WITH sentence_owners AS (
    SELECT key AS wording, split FROM owners WHERE kind = 'sentence'
),
allowed AS (
    FROM negative_candidates
    WHERE (wording NOT IN (SELECT wording FROM sentence_owners) OR (wording, split) IN (SELECT (wording, split) FROM sentence_owners))
        AND wording NOT IN (FROM copies_of_excluded('negative_candidates'))
    QUALIFY row_number() OVER (PARTITION BY wording ORDER BY sentence_id) = 1
),
turns AS (
    -- Near misses take every fourth place, for as long as they last.
    SELECT *, if(is_near_miss, 3, 1) * row_number() OVER (PARTITION BY split, is_near_miss ORDER BY shuffled(sentence_id)) AS turn
    FROM allowed
),
drawn AS (
    SELECT sentence_id, title, split, document_id
    FROM turns JOIN allowances USING (split)
    QUALIFY row_number() OVER (PARTITION BY split ORDER BY NOT was_held_out, turn, is_near_miss) <= most
)
FROM drawn
UNION
SELECT sentence_id, title, inherited.split, sentences.document_id
FROM sentences
JOIN inherited ON kind = 'negative' AND key = wording_of(text)
JOIN article_splits ON article_splits.document_id = sentences.document_id AND article_splits.split = inherited.split
WHERE key NOT IN (SELECT wording FROM kept)
QUALIFY row_number() OVER (PARTITION BY key ORDER BY sentence_id) = 1
ORDER BY document_id, sentence_id
