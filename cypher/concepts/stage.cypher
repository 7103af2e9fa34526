// A generation marks an edge as ours, to be dropped with its sense. Every concept has a sense.
UNWIND $concepts AS concept
CREATE (c:_SemAlign:_StagedConcept {id: concept[0], label: concept[1]})
WITH c, concept[2] AS senses
UNWIND senses AS sense
MATCH (s) WHERE id(s) = sense
CREATE (s)-[:IN_CONCEPT {_generation: 0}]->(c)
RETURN collect(DISTINCT id(c)) AS nodes
