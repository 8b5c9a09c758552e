-- One row per statement and qualifier value whose head an article can mention.
SELECT DISTINCT claims.*
FROM claims SEMI JOIN lexicon ON head_id = item_id
ORDER BY head_id, statement_id, qualifier_id, value, relation_id, tail_id
