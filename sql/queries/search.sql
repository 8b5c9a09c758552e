-- One row per fact, kept or not, whose sentence, entities, title, labels or reason has all the words that you give.
WITH searched AS (
    SELECT
        aligned_facts.*,
        folded(concat_ws(
            ' ', sentence, heads.name, tails.name, value_items.name, aligned_facts.title, relation, qualifier, coalesce(dropped, split)
        )) AS text
    FROM aligned_facts
    LEFT JOIN items AS heads ON heads.item_id = head_id
    LEFT JOIN items AS tails ON tails.item_id = if(tail_kind = 'item', tail_id, NULL)
    LEFT JOIN items AS value_items ON value_items.item_id = if(value_kind = 'item', value, NULL)
)
SELECT head_text, relation, tail_text, qualifier, value_text, split, dropped, sentence
FROM searched
WHERE list_bool_and(list_transform(regexp_split_to_array(folded($1), '\s+'), lambda word: contains(text, word)))
ORDER BY title, sentence_id, tail_span, value_span, fact_id
