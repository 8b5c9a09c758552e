-- Drop the lines that found no room under --max-per-label. Reviewers are still offered them, and --verified keeps them.
UPDATE selection
SET dropped = 'over the cap on one label'
WHERE dropped IS NULL AND line NOT IN (FROM within_cap UNION SELECT line FROM kept WHERE is_inherited);

UPDATE offers_for_review
SET is_unverified = false
WHERE line IN (SELECT line FROM selection WHERE dropped = 'over the cap on one label');
