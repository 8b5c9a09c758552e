-- One row per count in the report: its section, its name and its number.
VALUES
    ('in', 'articles', (SELECT count(*) FROM articles)),
    ('dropped', 'article in which no statement can align',
        (SELECT count(*) FROM articles) - (SELECT count(*) FROM open_articles))
