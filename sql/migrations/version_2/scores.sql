-- One row per aligned fact of a build of format version 1, with that build's decision as a score of 0 or 1.
SELECT
    fact_id,
    (doubts.reason IS NULL AND coalesce(scores.score >= getvariable('nli_threshold'), true))::DOUBLE AS score,
    coalesce(doubts.reason, 'not entailed') AS reason
FROM alignments LEFT JOIN doubts USING (fact_id) LEFT JOIN scores USING (fact_id)
ORDER BY fact_id
