"""Tell the translations into other languages, which a question in English should not cite."""

import functools
import re
from collections.abc import Collection

from repomap.files.roles import is_translation
from repomap.index.snapshot import Snapshot
from repomap.languages.translations import is_catalogue

_LANGUAGES = dict(
    re.findall(
        r"(\w+)=(\w+)",
        """af=afrikaans am=amharic ar=arabic ast=asturian az=azerbaijani be=belarusian bg=bulgarian bn=bengali br=breton
        bs=bosnian ca=catalan ckb=kurdish cn=chinese cs=czech cy=welsh cz=czech da=danish de=german dsb=sorbian el=greek
        eo=esperanto es=spanish et=estonian eu=basque fa=persian fi=finnish fil=filipino fo=faroese fr=french fy=frisian
        ga=irish gd=gaelic gl=galician gu=gujarati he=hebrew hi=hindi hr=croatian hsb=sorbian hu=hungarian hy=armenian
        ia=interlingua id=indonesian is=icelandic it=italian iw=hebrew ja=japanese jp=japanese ka=georgian kab=kabyle
        kk=kazakh km=khmer kn=kannada ko=korean kr=korean ku=kurdish ky=kyrgyz lb=luxembourgish lo=lao lt=lithuanian
        lv=latvian mk=macedonian ml=malayalam mn=mongolian mr=marathi ms=malay my=burmese nb=norwegian ne=nepali
        nl=dutch nn=norwegian no=norwegian oc=occitan pa=punjabi pl=polish pt=portuguese ro=romanian ru=russian
        si=sinhala sk=slovak sl=slovenian sq=albanian sr=serbian sv=swedish sw=swahili ta=tamil te=telugu tg=tajik
        th=thai tk=turkmen tl=tagalog tr=turkish tt=tatar ua=ukrainian ug=uyghur uk=ukrainian ur=urdu uz=uzbek
        vi=vietnamese zh=chinese""",
    )
)
_REGION = r"(?:[-_@+](?:r?[A-Za-z]{2}|[A-Za-z]{4}|\d{3}|(?:in)?formal|latin)){0,2}"
# It is a folder's whole name, or it ends a file's name: de/, values-de/, de.lproj/, pt-BR.json, messages_de.properties.
_LOCALE = re.compile(rf"(?:^|[/._-])(en|{'|'.join(_LANGUAGES)}){_REGION}(?=(?:\.lproj)?/|\.\w+$)")


def other_language(snapshot: Snapshot, path: str) -> str:
    """Return the language that a catalogue or a document is translated into; "" for English, and for other files."""
    found = _locale_in(path)
    if found is None or found[1] == "en":
        return ""
    if snapshot.files[path].role == "doc":  # user-id.md is not Indonesian, unless there is an original
        before, after = path[: found.start(1)], path[found.end() :]
        originals = (before[:-1] + after, after[1:], f"{before}en{after}")
        return _LANGUAGES[found[1]] if any(original in snapshot.files for original in originals) else ""
    is_text = is_catalogue(path) or (is_translation(path) and snapshot.files[path].role == "data")
    return _LANGUAGES[found[1]] if is_text else ""


def may_be_cited(snapshot: Snapshot, path: str, words: Collection[str]) -> bool:
    """Return whether a question of these words may cite the file: it is no translation, or they name its language."""
    language = other_language(snapshot, path)
    return not language or language in words


@functools.lru_cache(maxsize=20_000)
def _locale_in(path: str) -> re.Match[str] | None:
    return next(reversed(list(_LOCALE.finditer(path))), None)
