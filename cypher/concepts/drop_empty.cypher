// After a resource was removed.
MATCH (made:_SemAlignConcepts)
CALL () {
  MATCH (c:Concept:_SemAlign) WHERE NOT EXISTS { (c)<-[:IN_CONCEPT]-() } RETURN collect(c) AS empty
}
WITH made, empty, COUNT { (:Concept:_SemAlign) } - size(empty) AS left
SET made.concepts = left,
    made.resources = [name IN made.resources WHERE EXISTS { (:Resource:_SemAlign {name: name}) }]
WITH empty + CASE left WHEN 0 THEN [made] ELSE [] END AS nodes
UNWIND nodes AS node
DETACH DELETE node
