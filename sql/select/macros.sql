-- A sentence without its case, spaces and punctuation: copies that differ only in those would still leak.
CREATE MACRO wording_of(text) AS md5(regexp_replace(lower(text), '[^\pL\pN]', '', 'g'));

-- Statements that join the same two items give one another away, whatever their qualifiers, their direction and their
-- relation: "A spouse B" and "B spouse A", "A award received B" and "B winner A". Folders store these keys.
CREATE MACRO statement_of(head_id, relation_id, tail_kind, tail_id) AS
    if(tail_kind = 'item', least(head_id, tail_id) || ' ' || greatest(head_id, tail_id), concat_ws(' ', head_id, relation_id, tail_id));

-- A fact in a sentence, whichever article has it.
CREATE MACRO fact_of(text, head_id, relation_id, tail_id, qualifier_id, value) AS
    concat_ws(' ', wording_of(text), head_id, relation_id, tail_id, qualifier_id, value);

-- Whether the user wants a property, as one of the 'relations' or of the 'qualifiers'. An empty list leaves out none,
-- and no list leaves out a plain fact for its lack of a qualifier.
CREATE MACRO is_chosen(role, property_id) AS
    property_id IS NULL OR len(getvariable(role)) = 0 OR list_contains(getvariable(role), property_id);

-- Whether a verdict is on a fact with the spans that it has today.
CREATE MACRO is_about(verdict, fact) AS
    verdict.fact_id = fact.fact_id AND verdict.spans = list_filter([fact.head_span, fact.tail_span, fact.value_span], lambda span: span IS NOT NULL);

-- The earliest day that a time can have. A fiscal year may begin in the year before the one that it is named for.
CREATE MACRO first_day(time) AS
    CASE time[6]
        WHEN 'F' THEN printf('%04d-01-01', try_cast(time[:4] AS INTEGER) - 1)
        WHEN 'Q' THEN printf('%s-%02d-01', time[:4], 3 * try_cast(time[7] AS INTEGER) - 2)
        WHEN 'H' THEN printf('%s-%02d-01', time[:4], 6 * try_cast(time[7] AS INTEGER) - 5)
        ELSE left(replace(time, 'X', '0') || '-01-01', 10)
    END;

CREATE MACRO words_of(text) AS list_distinct(regexp_extract_all(lower(text), '[\pL\pN]+'));
