-- One row per item that an article can mention: it has an article itself, or a subject's statement names it.
WITH mentionable AS (
    SELECT item_id FROM titles UNION SELECT item_id FROM related
),
genders AS (
    SELECT
        head_id AS item_id,
        min(if(tail_id IN ('Q6581097', 'Q2449503'), 'male', 'female')) AS gender
    FROM edges
    WHERE relation_id = 'P21' AND tail_id IN ('Q6581097', 'Q2449503', 'Q6581072', 'Q1052281')
    GROUP BY head_id
),
types AS (
    SELECT head_id AS item_id, bool_or(tail_id = 'Q5') AS is_human FROM edges WHERE relation_id = 'P31' GROUP BY head_id
)
SELECT item_id, title, name, aliases, born, died, gender, is_human
FROM items
SEMI JOIN mentionable USING (item_id)
LEFT JOIN genders USING (item_id)
LEFT JOIN types USING (item_id)
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY title, name, len(aliases) DESC, born, died) = 1
ORDER BY item_id
