-- One row per paragraph of this part that has examples, with its sentences and those examples.
WITH grouped AS (
    SELECT title, paragraph, list_sort(list({item_ids: item_ids, relation: relation, split: split})) AS examples
    FROM nary_examples SEMI JOIN paragraphs USING (title, paragraph)
    GROUP BY title, paragraph
)
SELECT title, paragraph, sentences, examples
FROM paragraphs JOIN grouped USING (title, paragraph)
ORDER BY title, paragraph
