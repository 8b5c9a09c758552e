-- One row per aligned or written fact of a sentence in dev or test. No verdict on any other decides the dataset.
WITH lines AS (
    SELECT fact_id, dropped IS NULL AND split <> 'train' AS is_held_out, md5(array_to_string(tokens, ' ')) AS line
    FROM aligned_facts JOIN sentences USING (sentence_id)
)
SELECT fact_id, line, is_held_out FROM lines WHERE line IN (SELECT line FROM lines WHERE is_held_out)
