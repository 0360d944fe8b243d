WITH names AS (
    SELECT entity AS item, arg_min(label, (language::BIGINT << 56) - position) AS label
    FROM staged_labels SEMI JOIN drawn ON entity = drawn.item
    WHERE label <> '' AND NOT $numbered
    GROUP BY entity
)
SELECT item, label, members || others AS terms
FROM items SEMI JOIN drawn USING (item) LEFT JOIN names USING (item)
ORDER BY item;
