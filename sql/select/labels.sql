-- Drop the facts whose labels the user left out. An empty list leaves out none.
UPDATE selection
SET dropped = 'label not chosen'
WHERE dropped IS NULL
    AND (len(getvariable('relations')) > 0 AND NOT list_contains(getvariable('relations'), relation_id)
        OR len(getvariable('qualifiers')) > 0 AND NOT list_contains(getvariable('qualifiers'), qualifier_id));
