-- The best language first, and within it the latest.
SELECT entity, arg_min(label, (language::BIGINT << 56) - position)
FROM staged_labels SEMI JOIN drawn USING (entity)
WHERE label <> ''
GROUP BY entity;
