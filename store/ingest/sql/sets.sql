-- Sorted, so that the store is the same however the work was shared out.
CREATE TABLE IF NOT EXISTS sets (members BLOB, count BIGINT);

INSERT INTO sets
SELECT members, sum(count)
FROM partial_sets
WHERE size >= $start AND size < $end AND size > 0
GROUP BY size, members
ORDER BY size, members;
