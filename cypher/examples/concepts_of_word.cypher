// Which concepts does a word have, and what does each resource say of them? Parameter: word, in lower case and with spaces for hyphens.
MATCH (:Lemma {key: $word})<-[:LEXICALIZED_AS]-(:Sense)-[:IN_CONCEPT]->(c:Concept)
WITH DISTINCT c
MATCH (c)<-[:IN_CONCEPT]-(s:Sense)
RETURN c.id AS concept, c.label AS label, s.key AS key, s.gloss AS gloss
ORDER BY label, concept, key
