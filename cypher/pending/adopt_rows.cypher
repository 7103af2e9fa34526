// The senses stay, with their links, and take the staged table's cells and order.
MATCH (new:_StagedSense {_generation: $generation})
CALL (new) {
  MATCH (old:Sense {key: new.key}) USING INDEX SEEK old:Sense(key) WHERE old:_SemAlign
  SET old.row = new.row, old._position = new._position
} IN TRANSACTIONS OF 2000 ROWS
