-- Sorted, so that the store is the same however the work was shared out.
CREATE TABLE sets AS
SELECT members, count(*) AS count
FROM items
GROUP BY members
ORDER BY members;
