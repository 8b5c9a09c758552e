-- One row per row of your graph that is not in the dataset, and why. Give a name for one entity's, as Wikidata needs.
WITH entries AS MATERIALIZED (
    SELECT
        row_number() OVER (ORDER BY relations.name, statement_id, qualifiers.name, value) AS entry,
        heads.name AS head,
        relations.name AS relation,
        coalesce(tails.name, tail_id) AS tail,
        qualifiers.name AS qualifier,
        coalesce(value_items.name, value) AS value,
        statement_id, head_id, relation_id, tail_kind, tail_id, tail_unit, qualifier_id, value_kind, value_unit,
        value AS value_id,
        NULL::VARCHAR AS unread
    FROM statements
    JOIN all_items AS heads ON heads.item_id = head_id
    JOIN properties AS relations ON relations.property_id = relation_id
    LEFT JOIN properties AS qualifiers ON qualifiers.property_id = qualifier_id
    LEFT JOIN all_items AS tails ON tails.item_id = if(tail_kind = 'item', tail_id, NULL)
    LEFT JOIN all_items AS value_items ON value_items.item_id = if(value_kind = 'item', value, NULL)
    WHERE head_id IN (FROM called_among('all_items', $1)) AND NOT EXISTS (FROM row_outcomes)
),
outcomes AS (
    SELECT rowid AS entry, concat_ws(', ', file, sheet, 'row ' || row) AS source, *
    FROM row_outcomes
    WHERE $1 IS NULL OR list_has_any([head_id, tail_id, value_id], (SELECT list(item_id) FROM called_among('all_items', $1)))
    UNION ALL BY NAME
    SELECT statement_id AS source, * FROM accounted('entries', 'items', EXISTS (FROM statements WHERE qualifier_id IS NULL), false)
)
SELECT source, head, relation, tail, qualifier, value, outcome, reason, instead, sentence, advice
FROM outcomes
WHERE outcome <> 'kept'
ORDER BY entry
