-- Drop the facts whose labels the user left out.
UPDATE selection
SET dropped = 'label not chosen'
WHERE dropped IS NULL AND NOT (is_chosen('relations', relation_id) AND is_chosen('qualifiers', qualifier_id));
