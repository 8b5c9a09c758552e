-- One row per count that the card gives of a verified dev and test, and per reason why they lack a correct fact.
WITH verified AS (
    SELECT line, annotators FROM findings SEMI JOIN kept USING (fact_id)
),
left_out AS (
    SELECT
        CASE
            WHEN selection.fact_id IS NULL THEN 'no longer offered with these words'
            WHEN dropped = 'not judged' THEN 'another fact of the sentence is not judged'
            WHEN split = 'train' THEN 'article is now in train'
            ELSE nullif(dropped, 'duplicate')
        END AS reason
    FROM verdicts LEFT JOIN selection ON is_about(verdicts, selection)
    WHERE label = 'correct' AND NOT teaches
)
SELECT 'verified facts', count(*) FROM verified
UNION ALL
SELECT 'facts that one person judged', count(*) FROM verified WHERE len(annotators) = 1
UNION ALL
SELECT 'reviewers', count(DISTINCT name) FROM (SELECT unnest(annotators) AS name FROM verified)
UNION ALL
SELECT 'sentences confirmed complete', count(DISTINCT line) FROM verified WHERE line IN (FROM confirmed)
UNION ALL
SELECT 'facts that reviewers wrote', count(*) FROM kept WHERE statement_id IS NULL
UNION ALL
SELECT 'correct facts left out: ' || reason, count(*) FROM left_out WHERE reason IS NOT NULL GROUP BY reason
