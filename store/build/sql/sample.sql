-- The items that draw the lowest lots. DuckDB's own hash may change between its versions.
CREATE MACRO mix(x) AS (xor(x, x >> 16) * 73244475) & 4294967295;

CREATE TABLE drawn AS
SELECT item FROM items WHERE members <> ''::BLOB ORDER BY mix(mix(mix(item))), item LIMIT $size;
