-- One row per aligned fact in the sentence's own words, shortest sentence first.
SELECT fact_id, sentence, head_text, relations.name, tail_text, qualifiers.name, value_text
FROM alignments
JOIN properties AS relations ON relations.property_id = relation_id
JOIN properties AS qualifiers ON qualifiers.property_id = qualifier_id
ORDER BY length(sentence), fact_id
