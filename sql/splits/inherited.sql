-- One row per split assignment of a build, and per fact and negative sentence of its dev and test.
FROM ledger WHERE kind <> 'negative'
UNION
SELECT 'fact', fact_of(sentence, head_id, relation_id, tail_id, qualifier_id, value), split
FROM aligned_facts
WHERE dropped IS NULL AND split <> 'train' AND statement_id IS NOT NULL
UNION
-- No other build would align what a reviewer wrote, so that is copied whole.
SELECT 'addition', to_json(aligned_facts)::VARCHAR, split FROM aligned_facts WHERE dropped IS NULL AND statement_id IS NULL
UNION
SELECT 'review', 'verified', 'test' WHERE getvariable('verified')
UNION
SELECT 'line', wording_of(sentence), split FROM aligned_facts WHERE dropped IS NULL AND split <> 'train'
UNION
SELECT 'negative', wording_of(text), split FROM negatives JOIN sentences USING (sentence_id) WHERE split <> 'train'
