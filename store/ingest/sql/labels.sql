-- Every property's texts and those of the wanted items, the preferred first.
SELECT entity, language, position >= $given AS given, label, description, aliases, datatype
FROM staged_labels
WHERE entity < 0 OR entity IN (SELECT entity FROM wanted)
ORDER BY entity, language, position DESC;
