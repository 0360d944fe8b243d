-- Ids that came more than once. Of their whole entities the last stands; parts from tables all count.
CREATE TABLE repeats AS
SELECT item, max(position) FILTER (whole) AS latest
FROM staged_items
GROUP BY item
HAVING count(*) > 1;
