// With the workbook. What is left of the staged table is then for discarding.
MATCH (r:Resource:_SemAlign {name: $resource}), (p:_SemAlignPending {generation: $generation})
CALL (r) { MATCH (old:_SemAlignRow|_SemAlignWorkbook {_generation: r._generation}) DELETE old }
CALL (r) { MATCH (new:_SemAlignRow|_SemAlignWorkbook {_generation: $generation}) SET new._generation = r._generation }
SET p.part = 'senses', p.visible = false
