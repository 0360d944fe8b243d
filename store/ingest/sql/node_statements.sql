-- A node of which only the link is known may be deprecated. So it counts only for an item of which no more is known.
WITH joined AS (
    SELECT max(item) OVER node AS owner, term, born, min(item) OVER node = 0 AS described
    FROM staged_nodes
    WINDOW node AS (PARTITION BY node)
    QUALIFY owner > 0 AND term > 0 AND max(rank) OVER node < $deprecated
)
SELECT owner AS item, term, born, described
FROM joined
WHERE described OR owner NOT IN (
    SELECT item FROM staged_items WHERE members <> ''::BLOB
    UNION ALL
    SELECT owner FROM joined WHERE described
)
ORDER BY item;
