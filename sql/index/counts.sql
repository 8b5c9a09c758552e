-- One row per count in the report: its section, its name and its number.
VALUES
    ('in', 'pages', (SELECT count(*) FROM pages)),
    ('in', 'items', (SELECT count(*) FROM items)),
    ('in', 'statement_records', (SELECT count(*) FROM statement_records)),
    ('dropped', 'subject that is no id or name in the graph',
        (SELECT count(subject) FROM pages ANTI JOIN subjects USING (subject) WHERE getvariable('is_own_corpus'))),
    ('dropped', 'subject that is the name of several entities',
        (SELECT count(*) FROM pages JOIN subjects USING (origin, subject) WHERE item_id IS NULL)),
    ('dropped', 'item repeated, or that no article can mention',
        (SELECT count(*) FROM items) - (SELECT count(*) FROM lexicon)),
    ('dropped', 'statement repeated, or whose head no article can mention',
        (SELECT count(*) FROM statement_records) - (SELECT count(qualifier_id) FROM statements))
