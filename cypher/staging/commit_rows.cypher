MATCH (p:_SemAlignPending {generation: $generation}), (r:Resource:_SemAlign {name: $resource})
SET p.visible = true, p.part = 'rows', r += $properties
