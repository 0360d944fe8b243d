-- Of an id's whole entities, the last stands. Rows of tables have no history, and add their dates to it.
SELECT
    item,
    coalesce(arg_max(history, position), ''::BLOB) AS history,
    greatest(
        arg_max_null(born, position) FILTER (history IS NOT NULL),
        max(born) FILTER (history IS NULL)
    ) AS born,
    coalesce(max(position) FILTER (history IS NOT NULL), -1) AS position
FROM staged_details SEMI JOIN drawn ON item = entity
GROUP BY item
ORDER BY item;
