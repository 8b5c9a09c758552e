-- One row per count in the report: its section, its name and its number.
VALUES
    ('in', 'sentences', (SELECT count(*) FROM sentences)),
    ('dropped', 'sentence with no aligned fact', (SELECT count(*) FROM sentences ANTI JOIN alignments USING (sentence_id)))
