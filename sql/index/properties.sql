-- One row per property. One of Wikidata's keeps the paper's name, whatever it is called today, and its id if it has none.
WITH papers AS (
    FROM paper_labels WHERE NOT getvariable('is_own_graph')
),
records AS (
    FROM property_records QUALIFY row_number() OVER (PARTITION BY property_id ORDER BY name, aliases, description) = 1
),
ids AS (
    SELECT property_id FROM records
    UNION SELECT property_id FROM papers
    UNION SELECT relation_id FROM statements
    UNION SELECT qualifier_id FROM statements WHERE qualifier_id IS NOT NULL
)
SELECT
    property_id,
    coalesce(papers.name, records.name, property_id) AS name,
    records.name AS wikidata_name,
    coalesce(aliases, []) AS aliases,
    description,
    if(getvariable('is_own_graph'), wikidata_id, property_id) AS wikidata_id
FROM ids
LEFT JOIN records USING (property_id)
LEFT JOIN papers USING (property_id)
LEFT JOIN equivalents ON id = property_id
ORDER BY property_id
