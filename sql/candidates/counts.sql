-- One row per count in the report: its section, its name and its number.
VALUES
    ('in', 'pages', (SELECT count(*) FROM pages)),
    ('dropped', 'page repeated in the input', (SELECT count(*) FROM pages) - (SELECT count(*) FROM articles))
