-- One row per count in the summary: its section, its name and its number.
SELECT 'in', coalesce(known, 'cannot tell'), count(*) FROM resolved LEFT JOIN known USING (document, number) GROUP BY ALL
UNION ALL
SELECT 'dropped', 'not known to be new', count(*) FROM not_new
