-- One row per line that --max-per-label may drop, in the order in which they ask for room. Each stands for its rarest
-- label, and those take turns, so that relations share the allowance of a qualifier that they all have.
WITH counted AS (
    SELECT *, count(*) OVER (PARTITION BY label) AS facts FROM label_uses
),
lines AS (
    SELECT line, split, histogram(label) AS labels, min((facts, label)) AS rarest
    FROM counted
    GROUP BY line, split
    HAVING NOT bool_or(is_inherited)
)
SELECT line, split, labels
FROM lines
ORDER BY split = 'train', row_number() OVER (PARTITION BY split, rarest ORDER BY shuffled(line)), rarest, split
