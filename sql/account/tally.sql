-- One row: how many facts `missing` answers for, and how many of them are in the dataset.
WITH wanted AS (
    SELECT list(item_id) AS item_ids FROM called_among('all_items', $1)
),
facts_looked_for AS (
    SELECT outcome = 'kept' AS is_kept
    FROM row_outcomes, wanted
    WHERE $1 IS NULL OR list_has_any([head_id, tail_id, value_id], item_ids)
    UNION ALL
    SELECT EXISTS (
        FROM facts
        WHERE (facts.head_id, facts.relation_id, facts.tail_id) = (statements.head_id, statements.relation_id, statements.tail_id)
            AND (statements.qualifier_id IS NULL OR (facts.qualifier_id, facts.value) = (statements.qualifier_id, statements.value))
    )
    FROM statements, wanted
    WHERE list_contains(item_ids, head_id) AND NOT EXISTS (FROM row_outcomes)
)
SELECT count(*), count(*) FILTER (is_kept) FROM facts_looked_for
