-- One row per count in the report: its section, its name and its number.
VALUES
    ('in', 'paragraphs', (SELECT count(*) FROM paragraphs)),
    ('dropped', 'paragraph over limit: tokens or items', (SELECT count(*) FROM paragraphs WHERE is_over_limit)),
    ('dropped', 'paragraph without an item for each slot of a relation',
        (SELECT count(*) FROM paragraphs ANTI JOIN fitting_tuples USING (document_id, paragraph)
        WHERE NOT is_over_limit)),
    ('dropped', 'fact in which the same words name two items',
        (SELECT count(*) FROM fitting_tuples SEMI JOIN true_tuples USING (relation, item_ids)
        ANTI JOIN offered_tuples USING (document_id, paragraph, item_ids))),
    ('dropped', 'further relation of a tuple', (SELECT coalesce(sum(relations - 1), 0) FROM offered_tuples)),
    ('dropped', 'negative in the words of a fact',
        (SELECT coalesce(sum(overlapping), 0)
        FROM (SELECT DISTINCT document_id, paragraph, overlapping FROM offered_tuples))),
    ('dropped', 'negative beyond what a paragraph offers', (
        SELECT coalesce(sum(left_out), 0)
        FROM (SELECT any_value(candidates) - count(*) AS left_out FROM offered_tuples GROUP BY document_id, paragraph)
    ))
