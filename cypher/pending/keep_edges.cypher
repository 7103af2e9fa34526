// Edges that the user attached to a sense move to its successor.
MATCH (old:Sense:_SemAlign {resource: $resource})-[edge]-()
WHERE old._generation <> $generation AND edge._generation IS NULL
  AND NOT (edge:ALIGNED_TO AND edge.reviewed IS NOT NULL AND edge.method IS NOT NULL)
WITH DISTINCT edge
WITH edge, [node IN [startNode(edge), endNode(edge)] | CASE
  WHEN node:Sense AND node:_SemAlign AND node.resource = $resource
  THEN head(COLLECT {
    MATCH (new:Sense:_SemAlign {key: coalesce(node._successor, node.key), _generation: $generation}) USING INDEX SEEK new:Sense(key) RETURN new })
  ELSE node END] AS ends
WITH edge, ends[0] AS start, ends[1] AS finish WHERE start IS NOT NULL AND finish IS NOT NULL
CREATE (start)-[moved:$(type(edge))]->(finish) SET moved = properties(edge)
DELETE edge
