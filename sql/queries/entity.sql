-- One row per fact in which an entity takes part. Give its id, title or name.
WITH wanted AS (
    SELECT item_id FROM items WHERE lower(replace(trim($1), '_', ' ')) IN (lower(item_id), lower(title), lower(name))
)
SELECT head_text, relation, tail_text, qualifier, value_text, split, sentence
FROM facts
WHERE head_id IN (FROM wanted) OR tail_id IN (FROM wanted) OR value IN (FROM wanted)
ORDER BY title, sentence_id, tail_span, value_span, fact_id
