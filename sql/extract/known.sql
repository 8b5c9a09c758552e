-- One row per statement, with what the graph has of it. That is NULL wherever it cannot be told.
WITH stated AS MATERIALIZED (
    SELECT document, number, head, head.value AS head_id, relation.id AS relation_id, tail, qualifiers FROM resolved
),
unqualified AS MATERIALIZED (
    SELECT head_id, relation_id, 'item' AS tail_kind, tail_id, NULL AS tail_unit FROM edges SEMI JOIN stated USING (head_id)
    UNION ALL BY NAME
    FROM literal_edges SEMI JOIN stated USING (head_id)
),
records AS MATERIALIZED (
    FROM statement_records SEMI JOIN stated USING (head_id, relation_id)
),
edges_held AS MATERIALIZED (
    FROM unqualified SEMI JOIN stated USING (head_id, relation_id)
),
item_roots AS MATERIALIZED (
    SELECT item_id, roots(any_value(concat_ws(' ', name, title, array_to_string(aliases, ' ')))) AS its_roots
    FROM items
    WHERE item_id IN (SELECT tail_id FROM edges_held UNION SELECT unnest([tail_id, value]) FROM records)
    GROUP BY item_id
),
qualified AS MATERIALIZED (
    SELECT
        head_id, relation_id, tail_kind, tail_id, tail_unit,
        list({id: qualifier_id, kind: value_kind, value: value, unit: value_unit, roots: its_roots}) AS its_qualifiers
    FROM records LEFT JOIN item_roots ON item_id = value
    GROUP BY statement_id, head_id, relation_id, tail_kind, tail_id, tail_unit
),
-- One row per statement of the graph. Each has an edge, whether it has qualifiers or not.
held AS (
    FROM qualified
    UNION ALL BY NAME
    (FROM edges_held EXCEPT ALL SELECT head_id, relation_id, tail_kind, tail_id, tail_unit FROM qualified)
),
-- Each statement beside each of the graph's with the same head and relation.
paired AS (
    SELECT
        document, number, tail, tail_id, tail_unit, its_roots, its_qualifiers,
        its_qualifiers IS NULL AS is_bare,
        coalesce(stands_for(tail, tail_kind, tail_id, tail_unit), false) AS is_same_tail,
        is_same_tail OR tail_id = tail.value AS is_like_tail,
        unmatched(its_qualifiers, qualifiers) AS spare,
        list_transform(qualifiers, lambda ours: compared(ours, its_qualifiers, spare)) AS outcomes
    FROM stated JOIN held USING (head_id, relation_id) LEFT JOIN item_roots ON item_id = tail_id
),
weighed AS (
    SELECT
        document, number,
        bool_or(is_same_tail AND list_has_all(['same'], outcomes)) AS is_held,
        bool_or(is_same_tail AND list_has_all(['same', 'unsure'], outcomes)) AS may_be_held,
        bool_or(is_same_tail AND NOT is_bare AND 'other' NOT IN outcomes) AS lacks_a_qualifier,
        bool_or(if(is_same_tail, NOT is_bare, tail.kind <> 'item' AND list_has_all(['same'], outcomes))) AS differs,
        bool_or(is_same_tail) AS is_held_bare,
        -- Unlinked words may be the graph's tail by another name, and "Senator" may be its "senator for Orby".
        bool_or(tail.kind = 'item' AND if(
            tail.value IS NULL,
            'same' IN outcomes OR may_be_named(its_roots, tail.name),
            'same' IN outcomes AND list_has_all(its_roots, roots(tail.text))
        )) AS may_be_another_tail,
        list_distinct(flatten(
            list([tail_unit] || list_transform(coalesce(its_qualifiers, []), lambda its: its.unit)) FILTER (is_same_tail)
        )) AS held_units,
        -- The statements that this one may repeat or contradict.
        list({
            is_like_tail: is_like_tail,
            is_exact_tail: is_same_tail AND tail_id = tail.value,
            outcomes: outcomes,
            qualifiers: list_transform(coalesce(its_qualifiers, []), lambda its: {id: its.id, kind: its.kind, value: its.value})
        }) FILTER (is_like_tail OR tail.kind = 'time' OR (tail.kind = 'quantity' AND NOT is_bare)) AS rivals
    FROM paired
    GROUP BY document, number
),
unlinked_heads AS MATERIALIZED (
    SELECT name, unnest(keys_of_a_written_name(name_words(name))) AS key
    FROM (SELECT DISTINCT head.name AS name FROM stated WHERE head_id IS NULL AND head.is_named)
),
known_names AS (
    SELECT unnest(keys_of_a_known_name(name_words(name))) AS key
    FROM (SELECT unnest([name, title] || aliases) AS name FROM items)
),
with_namesakes AS (
    SELECT name FROM unlinked_heads SEMI JOIN known_names USING (key)
),
-- Of Wikidata, unqualified statements are read for an item's whole entity or not at all.
with_coverage AS (
    SELECT *, getvariable('is_own_graph') OR head_id IN (SELECT head_id FROM unqualified) AS is_head_read FROM stated
)
SELECT
    document,
    number,
    held_units,
    rivals,
    is_head_read,
    CASE
        WHEN relation_id IS NULL OR NOT (head.is_named AND tail.is_named) THEN NULL
        WHEN head_id IS NULL THEN if(getvariable('has_every_item') AND head.name NOT IN (FROM with_namesakes), 'no', NULL)
        WHEN is_held THEN 'yes'
        WHEN may_be_held THEN NULL
        WHEN lacks_a_qualifier THEN 'lacks qualifier'
        WHEN differs THEN 'other value'
        WHEN is_held_bare THEN 'lacks qualifier'
        WHEN may_be_another_tail OR (tail.kind <> 'item' AND NOT getvariable('has_literals')) THEN NULL
        WHEN is_head_read THEN 'no'
    END AS known
FROM with_coverage LEFT JOIN weighed USING (document, number)
