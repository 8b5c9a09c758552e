-- One row per property, with whether train has it as a relation and as a qualifier. A build with plain facts has one
-- more, without an id, for the choice of no qualifier.
SELECT
    property_id, name, description,
    property_id IN (SELECT relation_id FROM facts WHERE split = 'train'),
    property_id IN (SELECT coalesce(qualifier_id, '') FROM facts WHERE split = 'train')
FROM (
    SELECT property_id, name, description FROM properties
    UNION ALL
    SELECT '', 'no qualifier', NULL WHERE EXISTS (FROM aligned_facts WHERE qualifier_id IS NULL)
)
ORDER BY property_id <> '', name, property_id
