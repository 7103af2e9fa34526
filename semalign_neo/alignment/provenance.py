"""What a Run records of how its scores were made: enough to make them again."""

import json
from importlib.metadata import version
from typing import Any

from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.methods.base import Method
from semalign_neo.alignment.scoring import graph_modules
from semalign_neo.store.database import Database
from semalign_neo.store.resources import resource


def provenance(db: Database, comparison: Comparison, method: Method) -> dict[str, Any]:
    """Call it once the features are computed, since that may ontologize."""
    networks, modules = comparison.networks, graph_modules(method.features)
    assert networks
    lexicons = {"source": comparison.source, "target": comparison.target}
    if "definitional" in modules:
        lexicons["reference"] = networks.reference
    encoder, large = map(vars(comparison).get, ("encoder", "large_encoder"))  # there if a feature asked
    record = {
        "method": method.name,
        "parameters": json.dumps(method.parameters),
        **{name: method.parameters.get(name) for name in ("threshold", "beta")},
        "engine": networks.engine.name if modules else None,
        "encoder_version": encoder and encoder.name,
        "large_encoder_version": large and large.name,
        "version": version("semalign-neo"),
    }
    for role, lexicon in lexicons.items():
        now = resource(db, lexicon.name)
        record[role] = now.name
        record |= {f"{role}_{name}": getattr(now, name) for name in ("version", "checksum", "disambiguator")}
    return record
