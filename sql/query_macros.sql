-- What the named queries share.

-- Text without case, accents, strokes or curls, as people type it.
CREATE TEMP MACRO folded(text) AS translate(strip_accents(lower(text)), 'øłđı‘’ʼ“”', 'oldi''''''""');

-- The items with an id, a title or a name, or failing those an alias. Accents count only where they tell two apart.
CREATE TEMP MACRO called_among(candidates, typed) AS TABLE
SELECT item_id
FROM (
    SELECT *, coalesce(folded(typed) = folded(item_id) OR folded(wanted) IN (folded(title), folded(name)), false) AS is_its_name
    FROM query_table(candidates), (SELECT replace(trim(typed), '_', ' ') AS wanted)
)
WHERE is_its_name OR list_contains(list_transform(aliases, lambda alias: folded(alias)), folded(wanted))
QUALIFY rank() OVER (ORDER BY is_its_name DESC, coalesce(lower(wanted) IN (lower(title), lower(name)), false) DESC) = 1;

CREATE TEMP MACRO items_called(typed) AS TABLE FROM called_among('items', typed);

CREATE TEMP MACRO aligned_with(typed) AS TABLE
FROM aligned_facts
WHERE head_id IN (FROM items_called(typed)) OR tail_id IN (FROM items_called(typed)) OR value IN (FROM items_called(typed));
