UNWIND $pairs AS pair
MATCH (a:Sense {key: $source + ':' + pair[0]})-[link:ALIGNED_TO|_OVERRULED]-(b:_SemAlign {key: $target + ':' + pair[1]})
USING INDEX SEEK a:Sense(key)
WHERE a:_SemAlign AND link.reviewed IS NOT NULL AND link.method IS NOT NULL
// An accepted parent is not searched for again, so its link passes to the new run with the confidence that it had.
WITH link, link.reviewed AND link.attached IS NOT NULL AS stays
FOREACH (_ IN CASE WHEN stays THEN [1] ELSE [] END | SET link.run = $run)
WITH link WHERE NOT stays
DELETE link
