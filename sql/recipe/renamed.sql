-- One row per aligned fact that had another `fact_id` in the recipe's folder, as the table `renamed` has them.
SELECT fact_id, split_part(key, ' ', 2) AS first_fact_id, document_id, document_id AS earlier_document_id
FROM stored JOIN alignments ON fact_id = split_part(key, ' ', 1)
ORDER BY ALL
