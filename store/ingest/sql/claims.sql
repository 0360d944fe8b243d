-- Of an id's whole entities the last stands; parts from tables all count.
SELECT item, claims, position
FROM staged_items LEFT JOIN repeats USING (item)
WHERE claims <> ''::BLOB AND (NOT whole OR position = coalesce(latest, position));
