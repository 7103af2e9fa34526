MATCH (:Sense:_SemAlign {resource: $source})-[link:ALIGNED_TO|_OVERRULED]-(:Sense:_SemAlign {resource: $target})
WHERE link.reviewed IS NOT NULL AND link.method IS NOT NULL
// An accepted parent is not searched for again, so its link passes to the new run with the confidence that it had.
WITH link, link.reviewed AND link.attached IS NOT NULL AS stays
FOREACH (_ IN CASE WHEN stays THEN [1] ELSE [] END | SET link.run = $run)
WITH link WHERE NOT stays
DELETE link
