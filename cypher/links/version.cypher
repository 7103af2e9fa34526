// It changes, and never comes back, whenever one of our commands changes a link.
RETURN COLLECT { MATCH (r:Resource:_SemAlign) RETURN r._revision ORDER BY r.name } AS editions,
       COLLECT { MATCH (run:Run:_SemAlign) RETURN run.id ORDER BY run.id } AS runs,
       COLLECT { MATCH (s:Statement) WHERE s.number > 0 AND s:_SemAlign RETURN s.id ORDER BY s.number DESC LIMIT 1 } AS said,
       COUNT { (:_SemAlignPending) } AS pending
