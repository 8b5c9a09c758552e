-- One row per fact that format version 1 offered for review: those of dev and test before verdicts and the long tail.
CREATE OR REPLACE TABLE offered AS
SELECT fact_id, split, true AS is_kept, true AS is_first, true AS is_unverified
FROM aligned_facts
WHERE split IN ('dev', 'test') AND (
    dropped IS NULL OR dropped IN ('rare relation', 'rare qualifier', 'label not in train', 'not judged') OR dropped LIKE 'judged %'
);

ALTER TABLE articles ADD COLUMN IF NOT EXISTS document_id VARCHAR;
ALTER TABLE aligned_facts ADD COLUMN IF NOT EXISTS document_id VARCHAR;
UPDATE articles SET document_id = title;
UPDATE aligned_facts SET document_id = title;
