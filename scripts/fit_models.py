"""Fit the shipped `gloss` and `joint` models, and write them into the package."""

import msgspec
from labelled_sets import (
    KINDS,
    LANGUAGES,
    arguments,
    english_golds,
    fit_english,
    fit_general,
    fit_language,
    mwsa,
    scored,
)

import semalign_neo as sa
from semalign_neo.alignment.methods.joint import SHIPPED, Gloss, Joint
from semalign_neo.alignment.model_file import save_model


def main() -> None:
    options = arguments(__doc__).parse_args()
    models, english = {}, {}
    with sa.connect(options.db) as db:
        for kind in KINDS:
            sets = {language: mwsa(options.data, language, kind, db.cache) for language in LANGUAGES}
            models[kind] = fit_general(sets.values())
            models |= {
                f"{language} {kind}": fit_language(part, models[kind]) for language, part in sets.items()
            }
            if kind != "characters":
                models[f"en pairs {kind}"] = models[f"en {kind}"]
                english[kind] = scored(english_golds(db, options.data, kind), Joint())
    labels = english["encoder"] | {f"mwsa-{language}": part for language, part in sets.items()}
    for method in (Gloss(), Joint()):
        models |= {f"en {kind}": fit_english(method, parts) for kind, parts in english.items()}
        path = SHIPPED / f"{method.name}.json"
        save_model(path, method.using(models=msgspec.to_builtins(models)), labels)
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
