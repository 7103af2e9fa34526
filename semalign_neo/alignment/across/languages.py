"""Which resource's senses are the terms, and what can read the two languages."""

from semalign_neo.encoders.choice import Encoders
from semalign_neo.encoders.models import LABSE, MULTILINGUAL
from semalign_neo.records import Resource

# Those that each encoder was taught, and their nearest kin.
_WIDELY_TAUGHT = (
    "ar bg bs ca cmn cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my "
    "nb nl nn no pl pt ro ru sh sk sl sq sr sv th tr uk ur vi zh"
)
_ALSO_TAUGHT_TO_LABSE = (
    "af am as az be bn bo ceb co cy eo eu fil fy ga gd ha haw hmn ht ig is jv kk km kn ky la lb lo mg mi ml mt "
    "ne ny or pa rw si sm sn so st su sw ta te tg tk tl tt ug uz wo xh yi yo zu"
)
_TAUGHT = {
    MULTILINGUAL: frozenset(_WIDELY_TAUGHT.split()),
    LABSE: frozenset(f"{_WIDELY_TAUGHT} {_ALSO_TAUGHT_TO_LABSE}".split()),
}


def languages(resource: Resource) -> tuple[str, str]:
    return resource.language, resource.gloss_language


def differ_in_language(one: Resource, other: Resource) -> bool:
    return languages(one) != languages(other)


def is_searched(resource: Resource, other: Resource) -> bool:
    """Whether the other's senses are the terms. An English wordnet is searched, or else the larger resource."""

    def claim(each: Resource) -> tuple[bool, int, str]:
        return each.kind == "wordnet" and each.language == "en", each.senses, each.name

    return claim(resource) > claim(other)


def can_read(encoders: Encoders, *languages: str) -> bool:
    """A user's own encoder is trusted to know the languages that it is named for."""
    if encoders.encoder in _TAUGHT:
        return _TAUGHT[encoders.encoder].issuperset(languages)
    return encoders.encoder is not None
