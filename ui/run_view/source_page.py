"""What a source points at: a document's page or a table's rows, from the version of the file that the run read."""

from collections.abc import Sequence

from engine.errors import UserError
from engine.events import Observation
from engine.inventory.inventory import Inventory
from engine.spec import PinnedFile
from engine.tool import Source, ToolError
from engine.values.event_parts import Json
from tool_library.documents.stored import StoredDocument
from ui.run_view.file_pages import document_page, table_page, text_page


def source_page(inventory: Inventory, observation: Observation, number: int, page: int | None) -> Json:
    source = observation.sources[number]
    if not source.sha256:
        return {"file": source.title, **text_page(observation.text, "This is the result that the run saw.")}
    inventory.collections.keep_samples()
    if not inventory.blobs.path(source.sha256).is_file():
        why = "This is the result that the run saw. The file itself is not here."
        return {"file": source.file, **text_page(observation.text, why)}
    file = inventory.blobs.file(PinnedFile(name=source.file, sha256=source.sha256, settings=source.settings))
    try:
        if source.table:
            shown = table_page(file, inventory.supplies(), source.table, page or 1)
        else:
            shown = _passages(StoredDocument(file, inventory.supplies()), observation, source, page)
    except ToolError as error:
        raise UserError(str(error)) from error
    return {"file": source.file, "sha256": source.sha256, **shown}


def _passages(document: StoredDocument, observation: Observation, source: Source, page: int | None) -> Json:
    """A passage is marked only if the run saw those very words. The file may have been read otherwise then."""

    def seen(sources: Sequence[Source]) -> set[int]:
        spans = (other.passages for other in sources if other.sha256 == source.sha256 and other.passages)
        return {p.number for span in spans for p in document.numbered(*span) if _is_in(p.text, observation.text)}

    chosen = seen([source])
    if not page and not (source.passages and source.passages[0] in chosen):
        why = "This is the result that the run saw. It was cut short, or the file reads differently now."
        return {**text_page(observation.text, why), "now": source.page or 1}
    return document_page(document, page or source.page or 1, seen(observation.sources), chosen)


def _is_in(passage: str, result: str) -> bool:
    """All of it, and not the mere start of something longer."""
    return any(f"{passage}{ending}" in f"{result}\n" for ending in ("\n", " ["))
