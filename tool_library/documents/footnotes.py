"""Which note a raised mark stands for. Marks are often used afresh on each page."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence

from tool_library.documents import inline
from tool_library.documents.blocks import Block, ListItem, Paragraph, Table
from tool_library.documents.inline import Note


class Footnotes:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._notes: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        """By mark, then by page."""
        self._cited: set[tuple[str, int]] = set()
        self._table_pages: dict[int, list[int]] = {}
        pages: list[int] = []
        for block in blocks:
            page = block.page or 0
            if isinstance(block, Table):
                pages = pages if block.goes_on else []
                pages.append(page)
                self._table_pages[id(block)] = pages
            elif isinstance(block, Paragraph | ListItem):
                for mark, note in inline.notes_in(block.text).items():
                    self._notes[mark][page].append(note)
        self._pages = {mark: sorted(notes) for mark, notes in self._notes.items()}
        for block in blocks if self._notes else ():
            text = "\n".join(map(" ".join, [block.header, *block.rows])) if isinstance(block, Table) else block.text
            self._cited |= {(mark, block.page or 0) for mark in inline.marks_in(text)}

    def note_for(self, block: Block, mark: str) -> Note | None:
        if not (pages := self._pages.get(mark)):
            return None
        page, notes = block.page or 0, self._notes[mark]
        # The next one, or else the last.
        found = page if page in notes else pages[min(bisect(pages, page), len(pages) - 1)]
        text = notes[found][0] if len(notes[found]) == 1 else ""
        table = self._table_pages.get(id(block), [page])
        if table[0] <= found <= table[-1]:
            return Note(text)
        if found > page and (mark, found) not in self._cited:
            return Note(text, f"on page {found}")
        return Note(text, f"perhaps the one on page {found}") if len(pages) == 1 else None
