-- One row per label, with its tuples in each split and those that no single sentence mentions.
SELECT
    relation,
    count(*) FILTER (split = 'train'),
    count(*) FILTER (split = 'dev'),
    count(*) FILTER (split = 'test'),
    count(*) FILTER (only_across_sentences)
FROM (SELECT DISTINCT relation, item_ids, split, only_across_sentences FROM nary_examples)
GROUP BY relation
