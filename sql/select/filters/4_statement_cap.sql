-- The cap on one statement drops whole sentences, since a sentence left without one of its facts would teach a model to miss it.
-- Those that have been held out, and those that --test-after wants, are the last to go.
CREATE VIEW kept_lines AS
SELECT line, bool_or(was_held_out OR fact_id IN (FROM recent)) AS is_wanted, shuffled(line) AS turn
FROM kept
GROUP BY line;

UPDATE selection
SET dropped = 'over the cap on one statement'
WHERE dropped IS NULL AND getvariable('max_per_statement') > 0 AND line IN (
    SELECT line
    FROM kept JOIN kept_lines USING (line)
    QUALIFY dense_rank() OVER (PARTITION BY statement_id ORDER BY is_wanted DESC, turn) > getvariable('max_per_statement')
);
