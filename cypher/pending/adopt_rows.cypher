// The senses stay, with their links, and take the staged table's cells, order and ranks.
MATCH (new:_StagedSense {_generation: $generation})
CALL (new) {
  MATCH (old:Sense {key: new.key}) USING INDEX SEEK old:Sense(key) WHERE old:_SemAlign
  CALL (old, new) {
    WITH old, new WHERE old.ranks <> new.ranks
    MATCH (old)-[before:LEXICALIZED_AS]->(a), (new)-[after:LEXICALIZED_AS]->(b) WHERE a.form = b.form
    SET before.rank = after.rank
  }
  SET old.row = new.row, old._position = new._position, old.ranks = new.ranks
} IN TRANSACTIONS OF 2000 ROWS
