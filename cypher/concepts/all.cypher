MATCH (c:Concept:_SemAlign)
RETURN c.id AS id, c.label AS label, [(c)<-[:IN_CONCEPT]-(s:Sense:_SemAlign) | [s.resource, s.id]] AS senses,
       [(c)-[e:NARROWER_THAN]->(broader:Concept:_SemAlign) | [broader.id, e.confidence, e.reviewed]] AS broader
