-- One row per count in the report: its section, its name and its number.
VALUES
    ('in', 'offered_tuples', (SELECT count(*) FROM offered_tuples)),
    ('dropped', 'negative not sampled', (SELECT count(*) FROM offered_tuples ANTI JOIN nary_examples USING (item_ids))),
    ('dropped', 'further paragraph of a tuple',
        (SELECT count(*) FROM offered_tuples SEMI JOIN nary_examples USING (item_ids))
        - (SELECT count(*) FROM nary_examples))
