// The senses stay, with their links, and take the staged table's cells and order.
MATCH (r:Resource:_SemAlign {name: $resource})
CALL () {
  MATCH (new:_StagedSense {_generation: $generation})
  MATCH (old:Sense {key: new.key}) USING INDEX SEEK old:Sense(key) WHERE old:_SemAlign
  SET old.row = new.row, old._position = new._position
}
CALL (r) { MATCH (spare:_SemAlignRow {_generation: r._generation}) DELETE spare }
CALL (r) { MATCH (spare:_SemAlignRow {_generation: $generation}) SET spare._generation = r._generation }
SET r._revision = $revision, r._largest = $largest
