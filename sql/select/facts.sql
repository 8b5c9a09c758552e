-- One row per fact in the dataset.
SELECT aligned_facts.*, split
FROM aligned_facts JOIN kept USING (fact_id)
ORDER BY aligned_facts.title, aligned_facts.sentence_id, aligned_facts.head_span, aligned_facts.tail_span,
    aligned_facts.value_span, fact_id
