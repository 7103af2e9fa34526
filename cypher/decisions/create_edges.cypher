// A generation marks an edge as ours, to be dropped with its senses.
UNWIND $edges AS edge
MATCH (a:Sense {key: edge[0]}) USING INDEX SEEK a:Sense(key) WHERE a:_SemAlign
MATCH (b:Sense {key: edge[1]}) USING INDEX SEEK b:Sense(key) WHERE b:_SemAlign
CREATE (a)-[link:$(CASE WHEN edge[2] THEN '_OVERRULED' ELSE 'ALIGNED_TO' END)]->(b)
SET link = edge[3], link._generation = CASE WHEN edge[2] THEN 0 END
