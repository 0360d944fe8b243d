-- One row an item.
CREATE VIEW items AS
SELECT item, members, others FROM staged_items ANTI JOIN repeats USING (item)
UNION ALL
SELECT item, members, others FROM merged_items;
