-- One row: how many facts both datasets have in the same document.
SELECT count(*)
FROM (
    SELECT key FROM keyed('first_aligned_facts') WHERE dropped IS NULL
    INTERSECT
    SELECT key FROM keyed('second_aligned_facts') WHERE dropped IS NULL
)
