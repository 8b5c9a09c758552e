-- With --verified, dev and test keep the correct facts of the sentences in which every fact has been judged.
-- A verdict on other spans than today's is no verdict.
UPDATE selection
SET dropped = outcomes.reason
FROM (
    SELECT
        fact_id,
        CASE
            WHEN label <> 'correct' THEN 'judged ' || label
            WHEN bool_or(label IS NULL) OVER (PARTITION BY line) THEN 'not judged'
        END AS reason
    FROM kept LEFT JOIN verdicts USING (fact_id, head_span, tail_span, value_span)
    WHERE split <> 'train' AND getvariable('verified')
) AS outcomes
WHERE selection.fact_id = outcomes.fact_id;
