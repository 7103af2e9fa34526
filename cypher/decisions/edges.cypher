// The links of these senses, standing or overruled.
UNWIND $keys AS key
MATCH (s:Sense {key: key})-[link:ALIGNED_TO|_OVERRULED]-(other:_SemAlign) USING INDEX SEEK s:Sense(key)
WHERE s:_SemAlign AND [s.resource, other.resource] IN [[$source, $target], [$target, $source]]
  AND link.reviewed IS NOT NULL AND link.method IS NOT NULL
WITH DISTINCT link
RETURN collect([elementId(link), startNode(link).key, endNode(link).key, link:_OVERRULED, properties(link)]) AS edges
