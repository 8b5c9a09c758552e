-- One row per row of a user's tables and qualifier that it fills in, or one alone if it fills in none, with what became of it.
CREATE TABLE build.row_outcomes AS
WITH filled AS (
    FROM graph_rows WHERE dropped IS DISTINCT FROM 'qualifier: unknown or no value'
),
unqualified AS (
    SELECT DISTINCT * EXCLUDE (qualifier, value, qualifier_id, value_kind, value_id, dropped)
    FROM graph_rows AS written
    ANTI JOIN filled ON filled.file = written.file AND filled.sheet IS NOT DISTINCT FROM written.sheet
        AND filled.row = written.row AND filled.relation = written.relation
),
units AS (
    SELECT statement_id, qualifier_id, value AS value_id, min(value_unit) AS value_unit FROM statement_records GROUP BY ALL
),
tail_units AS (
    SELECT head_id, relation_id, tail_id, min(tail_unit) AS tail_unit FROM literal_edges GROUP BY ALL
),
entries AS MATERIALIZED (
    SELECT
        row_number() OVER (ORDER BY file, sheet, row, relation, qualifier, written.value) AS entry,
        file, sheet, row,
        coalesce(heads.name, head) AS head,
        coalesce(relations.name, relation) AS relation,
        coalesce(tails.name, tail) AS tail,
        coalesce(qualifiers.name, qualifier) AS qualifier,
        coalesce(value_items.name, value) AS value,
        statement_id, head_id, relation_id, tail_kind, tail_id, tail_unit, qualifier_id, value_kind, value_id, value_unit,
        dropped AS unread
    FROM (FROM filled UNION ALL BY NAME FROM unqualified) AS written
    LEFT JOIN units USING (statement_id, qualifier_id, value_id)
    LEFT JOIN tail_units USING (head_id, relation_id, tail_id)
    LEFT JOIN lexicon AS heads ON heads.item_id = head_id
    LEFT JOIN lexicon AS tails ON tails.item_id = if(tail_kind = 'item', tail_id, NULL)
    LEFT JOIN lexicon AS value_items ON value_items.item_id = if(value_kind = 'item', value_id, NULL)
    LEFT JOIN properties AS relations ON relations.property_id = relation_id
    LEFT JOIN properties AS qualifiers ON qualifiers.property_id = qualifier_id
)
SELECT
    file, sheet, row, head, relation, tail, qualifier, value,
    outcome, reason, lacks, instead, advice, sentence, document_id, score,
    statement_id, head_id, relation_id, tail_id, qualifier_id, value_id
FROM accounted('entries', 'build.items', getvariable('plain_facts'), true)
ORDER BY entry;
