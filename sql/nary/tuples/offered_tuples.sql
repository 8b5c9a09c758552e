-- One row per paragraph and tuple that may become an example: each fact, and a bounded number of near misses. Those are
-- the fitting tuples that are no facts, and after them the tuples that differ from a fitting one in a single item.
-- `overlapping` and `candidates` are the paragraph's totals, for the report.
WITH gaps AS (
    SELECT DISTINCT document_id, paragraph, item_ids[:slot - 1] AS before_gap, item_ids[slot + 1:] AS after_gap
    FROM fitting_tuples, range(1, 4) AS slots(slot)
),
varied AS (
    SELECT document_id, paragraph, item_ids, true AS fits FROM fitting_tuples
    UNION ALL
    SELECT document_id, paragraph, before_gap || [item_id] || after_gap, false
    FROM gaps JOIN paragraph_items USING (document_id, paragraph)
),
candidates AS MATERIALIZED (
    SELECT document_id, paragraph, item_ids, bool_or(fits) AS fits
    FROM varied
    WHERE list_unique(item_ids) = 3
    GROUP BY document_id, paragraph, item_ids
),
-- The format gives a tuple one label, so the relation that is defined first wins.
labels AS (
    SELECT item_ids, arg_min(relation, first_statement) AS relation, count(*) AS relations
    FROM true_tuples
    GROUP BY item_ids
),
judged AS MATERIALIZED (
    SELECT
        candidate.*,
        relation,
        relations,
        list_has_any(list_intersect(a.sentences, b.sentences), c.sentences) AS in_one_sentence,
        [a.tokens, b.tokens, c.tokens] AS tokens
    FROM candidates AS candidate
    JOIN paragraph_items AS a
        ON a.document_id = candidate.document_id AND a.paragraph = candidate.paragraph AND a.item_id = item_ids[1]
    JOIN paragraph_items AS b
        ON b.document_id = candidate.document_id AND b.paragraph = candidate.paragraph AND b.item_id = item_ids[2]
    JOIN paragraph_items AS c
        ON c.document_id = candidate.document_id AND c.paragraph = candidate.paragraph AND c.item_id = item_ids[3]
    LEFT JOIN labels USING (item_ids)
    WHERE told_apart(a.tokens, b.tokens, c.tokens)
),
-- "U.S. Representative" may stand for both the office and the chamber. The same words cannot be a fact and a negative.
in_words_of_a_fact AS (
    SELECT DISTINCT document_id, paragraph, negative.item_ids, true AS overlaps_a_fact
    FROM (FROM judged WHERE relation IS NULL) AS negative
    JOIN (FROM judged WHERE relation IS NOT NULL) AS fact USING (document_id, paragraph)
    WHERE list_has_any(negative.tokens[1], fact.tokens[1])
        AND list_has_any(negative.tokens[2], fact.tokens[2])
        AND list_has_any(negative.tokens[3], fact.tokens[3])
),
counted AS (
    SELECT *, count(overlaps_a_fact) OVER whole AS overlapping, count(*) OVER whole - overlapping AS candidates
    FROM judged LEFT JOIN in_words_of_a_fact USING (document_id, paragraph, item_ids)
    WINDOW whole AS (PARTITION BY document_id, paragraph)
)
SELECT document_id, paragraph, item_ids, relation, relations, in_one_sentence, overlapping, candidates
FROM counted
WHERE overlaps_a_fact IS NULL
QUALIFY relation IS NOT NULL OR row_number() OVER (
    PARTITION BY document_id, paragraph, relation ORDER BY fits DESC, shuffled('offer ' || tuple_key(item_ids))
) <= getvariable('most_negatives')
ORDER BY document_id, paragraph, item_ids
