-- Ids that came more than once. Of their whole entities the last stands; parts from tables all count.
CREATE TABLE IF NOT EXISTS repeats (item BIGINT, latest BIGINT);

INSERT INTO repeats
SELECT item, max(position) FILTER (whole)
FROM staged_items
WHERE hash(item) % $slices = $slice
GROUP BY item
HAVING count(*) > 1;
