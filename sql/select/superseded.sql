-- A plain fact gives way to the same triplet with a qualifier. This comes after the steps that drop single facts, so that
-- a triplet whose qualifier is unstated, unwanted or rare is still kept.
UPDATE selection SET dropped = 'stated with a qualifier', split = NULL WHERE fact_id IN (FROM superseded_facts);
