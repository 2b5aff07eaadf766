"""The terms that one document is found by, worked out once and kept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from engine.tool import Progress, Supplies
from tool_library.documents import stored
from tool_library.documents.passages import Passage
from tool_library.search import languages
from tool_library.search.words import script_of, words
from tool_library.support import derived
from tool_library.support.isolation import isolated

VERSION = f"{stored.VERSION}-2"
"""Its last part is raised whenever a passage would give other terms."""

_SAMPLED_PASSAGES, _SAMPLED_WORDS = 40, 60
_PLAINLY_ENGLISH = frozenset({"and", "from", "of", "that", "the", "which", "with"})


def terms_of(document: stored.StoredDocument, supplies: Supplies) -> Path:
    """A database of each passage's terms, and of the language in which each term is a stem."""
    file = document.file

    def build(folder: Path) -> None:
        arguments = document.path, folder / "terms.db", file.name
        isolated(file.name, _write, *arguments, progress=supplies.progress)

    return derived.of_file(supplies.derived, file, f"terms{VERSION}", build) / "terms.db"


def _write(source: Path, target: Path, name: str, progress: Progress) -> None:
    passages = stored.searchable_in(source)
    main = _main_languages(passages)
    vocabulary = _Vocabulary()
    with derived.writing(target) as database:
        database.executescript("""
            CREATE TABLE passages(number INTEGER PRIMARY KEY, terms);
            CREATE TABLE vocabulary(language, term);
            BEGIN;
        """)
        for done, passage in enumerate(passages):
            if done % 200 == 0:
                progress(f"Indexing {name}", done / len(passages))
            terms: list[str] = []
            for script, found in _by_script(words(passage.words)).items():
                if script in languages.LANGUAGES:
                    spoken = main.get(script, [])
                    terms += vocabulary.terms(found, _own(script, found, spoken))
                else:
                    terms += found
            database.execute("INSERT INTO passages VALUES (?, ?)", (passage.number, " ".join(terms)))
        database.executemany("INSERT INTO vocabulary VALUES (?, ?)", vocabulary.stems)
        database.execute("COMMIT")


def _main_languages(passages: Sequence[Passage]) -> dict[str, list[str]]:
    """By script, going by passages from all over the document."""
    sampled = passages[:: len(passages) // _SAMPLED_PASSAGES + 1]
    scripts = _by_script(word for passage in sampled for word in words(passage.words)[:_SAMPLED_WORDS])
    return {script: languages.plausible(script, scripts[script]) for script in scripts.keys() & languages.LANGUAGES}


def _own(script: str, found: Sequence[str], main: list[str]) -> list[str]:
    """A passage is in its document's language, and also in another if it plainly looks so."""
    if "english" in main and len(_PLAINLY_ENGLISH.intersection(found)) > 1:  # Far quicker than asking the detector.
        return main
    plausible = languages.plausible(script, found[:_SAMPLED_WORDS])
    return main if set(main) & set(plausible) else [*main, *plausible]


class _Vocabulary:
    """Each word's terms, and the language in which each term is a stem."""

    def __init__(self) -> None:
        self.stems: set[tuple[str, str]] = set()
        self._terms: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)

    def terms(self, found: Sequence[str], spoken: Sequence[str]) -> Iterator[str]:
        known = self._terms[tuple(spoken)]
        for word in set(found).difference(known):
            is_left_out = any(languages.is_left_out(word, language) for language in spoken)
            stems = [] if is_left_out else [(name, stem) for name in spoken for stem in languages.stems(word, name)]
            self.stems.update(stems)
            known[word] = " ".join({stem for _, stem in stems})
        return filter(None, map(known.__getitem__, found))


def _by_script(found: Iterable[str]) -> dict[str, list[str]]:
    scripts = defaultdict(list)
    for word in found:
        scripts[script_of(word)].append(word)
    return scripts
