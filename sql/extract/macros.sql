-- What "Senator" shares with "member of the Senate".
CREATE MACRO roots(name) AS list_filter(
    regexp_extract_all(lower(strip_accents(name)), '(\pL{2,5})\pL*', 1),
    lambda root: root NOT IN ('the', 'of', 'for', 'and', 'in', 'to')
);

-- Whether unlinked words may name an item, whose own names have these roots.
CREATE MACRO may_be_named(its_roots, words) AS coalesce(len(its_roots), 0) = 0 OR list_has_any(its_roots, roots(words));

-- The qualifiers of one of the graph's statements that none of the text's stands for.
CREATE MACRO unmatched(theirs, all_ours) AS list_filter(theirs, lambda held: NOT list_bool_or(list_transform(
    all_ours,
    lambda found: coalesce(found.qualifier.id = held.id AND stands_for(found.value, held.kind, held.value, held.unit), false)
)));

-- How a qualifier of the text fares against those of one of the graph's statements, of which `spare` are unmatched.
-- Beside a role that the graph has, a second is absent. Unlinked words may be a spare value by another name.
CREATE MACRO compared(ours, theirs, spare) AS
    CASE
        WHEN ours.qualifier.id IS NULL THEN 'unsure'
        WHEN theirs IS NULL THEN 'absent'
        WHEN list_bool_or(list_transform(
            theirs, lambda its: its.id = ours.qualifier.id AND stands_for(ours.value, its.kind, its.value, its.unit)
        )) THEN 'same'
        WHEN ours.qualifier.id NOT IN list_transform(spare, lambda its: its.id) THEN 'absent'
        WHEN ours.value.value IS NOT NULL THEN 'other'
        WHEN len(spare) < len(theirs) OR NOT ours.value.is_named OR list_bool_or(list_transform(
            spare, lambda its: its.id = ours.qualifier.id AND may_be_named(its.roots, ours.value.name)
        )) THEN 'unsure'
        ELSE 'other'
    END;

CREATE MACRO name_words(name) AS
    regexp_extract_all(regexp_replace(lower(strip_accents(name)), '^the | \(.*\)$', '', 'g'), '[\pL\pN]+');

-- The graph's "Ada Orr" may be a text's "Orr", or its "Mary Ada Orr Jr.": the two then share one of these keys.
CREATE MACRO keys_of_a_known_name(words) AS [words[-1], words[1] || ' ' || words[-1]];

CREATE MACRO keys_of_a_written_name(words) AS if(
    len(words) = 1,
    words,
    flatten(list_transform(words, lambda one, place: list_transform(words[place + 1:], lambda other: one || ' ' || other)))
);

CREATE MACRO written_units(part) AS list_filter(part.units, lambda unit: unit <> getvariable('no_unit'));

-- An amount's units: the one of the written units that the graph has for it, or else the likely ones.
CREATE MACRO settled_units(part, held_units) AS coalesce(
    nullif(list_filter(written_units(part), lambda written: written IN held_units), []),
    list_filter(part.likely_units, lambda likely: likely <> getvariable('no_unit'))
);

CREATE MACRO currency_of(units) AS
    if(len(units) = 1, getvariable('currency_codes')[list_position(getvariable('currency_ids'), units[1])], NULL);

-- A head or a tail. A date or an amount has no id, and its normalised form as its name.
CREATE MACRO published(part, held_units) AS {
    id: if(part.kind = 'item', part.value, NULL),
    name: part.name,
    text: part.text,
    start: part.start,
    "end": part."end",
    kind: part.kind,
    units: settled_units(part, held_units),
    currency: currency_of(settled_units(part, held_units)),
    key: part.key
};

CREATE MACRO published_qualifiers(qualifiers, held_units) AS list_transform(qualifiers, lambda its: {
    id: its.qualifier.id,
    name: its.qualifier.name,
    value: its.value.value,
    text: its.value.text,
    start: its.value.start,
    "end": its.value."end",
    value_name: its.value.name,
    kind: its.value.kind,
    units: settled_units(its.value, held_units),
    currency: currency_of(settled_units(its.value, held_units)),
    key: its.value.key
});
