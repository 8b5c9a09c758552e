-- One row per item that a document can mention: it has an article, is a subject, or a subject's statement names it.
-- In a user's graph, every item can be mentioned.
WITH mentionable AS (
    SELECT item_id FROM titles
    UNION SELECT item_id FROM subjects
    UNION SELECT item_id FROM related
    UNION SELECT item_id FROM earlier_lexicon
    UNION SELECT item_id FROM items WHERE getvariable('is_own_graph')
),
meant AS (
    SELECT head_id AS item_id, relations.meaning AS relation, tails.meaning AS tail
    FROM edges
    JOIN meanings AS relations ON relations.id = relation_id
    LEFT JOIN meanings AS tails ON tails.id = tail_id
),
genders AS (
    SELECT item_id, min(tail) AS gender
    FROM meant
    WHERE relation = 'gender' AND tail IN ('male', 'female')
    GROUP BY item_id
),
types AS (
    SELECT item_id, bool_or(tail IS NOT DISTINCT FROM 'human') AS is_human
    FROM meant
    WHERE relation = 'type'
    GROUP BY item_id
)
SELECT item_id, title, name, aliases, born, died, gender, is_human
FROM items
SEMI JOIN mentionable USING (item_id)
LEFT JOIN genders USING (item_id)
LEFT JOIN types USING (item_id)
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY title, name, len(aliases) DESC, born, died) = 1
ORDER BY item_id
