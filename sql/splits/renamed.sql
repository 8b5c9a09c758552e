-- One row per fact that this folder first found in a document of another id, with the `fact_id` that it got then.
-- A fact that appears takes the id of one that has gone, if the sentence and all its parts are the same.
WITH still_renamed AS (
    FROM earlier_renamed WHERE first_fact_id NOT IN (SELECT fact_id FROM alignments)
),
present AS (
    SELECT coalesce(first_fact_id, fact_id) AS fact_id FROM alignments LEFT JOIN still_renamed USING (fact_id)
),
gone AS (
    SELECT *, row_number() OVER (PARTITION BY sentence, head_id, relation_id, tail_id, qualifier_id, value ORDER BY document_id) AS copy
    FROM earlier_facts ANTI JOIN present USING (fact_id)
    WHERE statement_id IS NOT NULL
),
appeared AS (
    SELECT *, row_number() OVER (PARTITION BY sentence, head_id, relation_id, tail_id, qualifier_id, value ORDER BY document_id) AS copy
    FROM alignments ANTI JOIN earlier_facts USING (fact_id) ANTI JOIN still_renamed USING (fact_id)
),
newly_renamed AS (
    SELECT appeared.fact_id, gone.fact_id AS first_fact_id, appeared.document_id, gone.document_id AS earlier_document_id
    FROM appeared JOIN gone
        ON (appeared.sentence, appeared.head_id, appeared.relation_id, appeared.tail_id, appeared.copy)
            = (gone.sentence, gone.head_id, gone.relation_id, gone.tail_id, gone.copy)
        AND appeared.qualifier_id IS NOT DISTINCT FROM gone.qualifier_id AND appeared.value IS NOT DISTINCT FROM gone.value
)
FROM newly_renamed
UNION ALL
FROM still_renamed ANTI JOIN newly_renamed USING (first_fact_id)
ORDER BY ALL
