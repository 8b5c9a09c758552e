-- One row per reason why aligned facts are not in the dataset, with an example.
SELECT
    dropped AS reason,
    count(*) AS facts,
    arg_min(concat_ws(', ', head_text, relation, tail_text, qualifier, value_text), fact_id) AS example
FROM aligned_facts
WHERE dropped IS NOT NULL
GROUP BY dropped
ORDER BY facts DESC, reason
