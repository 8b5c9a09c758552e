-- Identical sentences become one line of the dataset, so keep one of each set of facts that would read the same there.
UPDATE selection
SET dropped = 'duplicate'
WHERE fact_id IN (
    SELECT fact_id
    FROM kept
    QUALIFY row_number() OVER (
        PARTITION BY line, head_span, relation, tail_span, qualifier, value_span
        ORDER BY is_inherited DESC, was_held_out DESC, document_id, fact_id
    ) > 1
);
