SELECT item, members || others AS terms
FROM staged_items JOIN repeats USING (item)
WHERE NOT whole OR position = latest
ORDER BY item;
