-- Of an id's whole entities, the last stands.
SELECT item, history, born, position
FROM staged_details SEMI JOIN drawn ON item = entity
QUALIFY position = max(position) OVER (PARTITION BY item)
ORDER BY item;
