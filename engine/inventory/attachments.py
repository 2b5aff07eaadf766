"""Files that are attached to one task. They join no collection, so only that conversation can read them."""

from collections.abc import Collection, Sequence
from io import BytesIO
from typing import IO

from engine.errors import BadTask
from engine.inventory.collections import Collections, file_name
from engine.spec import MAX_TEXT, PinnedFile
from engine.support.text import file_size
from engine.tool import LONGEST_WHOLE, Contents, Supplies, ToolError
from engine.tools.blobs import Blobs
from engine.values.task import Attachment, Picture

LARGEST, MOST_FILES, MOST_PICTURES = 25_000_000, 10, 20
_LONGEST_BESIDE_A_TOOL = 20_000  # Each step sends the text again, so a longer one is better searched.


class Attachments:
    def __init__(self, blobs: Blobs, collections: Collections) -> None:
        self._blobs, self._collections = blobs, collections

    def keep(self, name: str, content: IO[bytes]) -> PinnedFile:
        """One that no run comes to name is erased after a day."""
        name, whole = file_name(name[-255:] or "attachment"), content.read(LARGEST + 1)
        if len(whole) > LARGEST:
            raise BadTask(f"“{name}” is over {file_size(LARGEST)}, the most for an attachment. Make it smaller.")
        if not whole:
            raise BadTask(f"“{name}” is empty. Check that it is the right file.")
        return PinnedFile(name=name, sha256=self._blobs.keep(name, BytesIO(whole)))

    def read(
        self, files: Sequence[PinnedFile], tools: Collection[str], is_small: bool, supplies: Supplies
    ) -> list[Attachment]:
        """`tools` are the kinds that the agent has. Short text goes with the task, and the rest to those."""
        files = list({file.name.casefold(): file for file in files}.values())
        if len(files) > MOST_FILES:
            raise BadTask(f"That is {len(files)} files, and one conversation can have {MOST_FILES}. Attach fewer.")
        found, used = list[Attachment](), 0
        for file in files:
            kind = self._collections.kind_for(file.name)
            assert kind.reader
            has_tool = kind.id in tools
            contents = Contents() if has_tool and kind.reader.is_tabular else self.contents(file, supplies)
            room = (LONGEST_WHOLE if is_small else _LONGEST_BESIDE_A_TOOL) if has_tool else MAX_TEXT
            is_too_long = used + len(contents.text) > room
            if is_too_long and not has_tool:
                raise BadTask(
                    f"“{file.name}” is too long to go with a task, where the most is {MAX_TEXT:,} characters. "
                    f"Give the agent the {kind.title} tool, or attach a shorter part."
                )
            text = "" if is_too_long else contents.text
            to_tool = is_too_long or not (text or contents.pictures)
            found.append(Attachment(file=file, text=text, tool=kind.id * to_tool, pictures=self._kept(contents)))
            used += len(text)
        if (pictures := sum(len(one.pictures) for one in found)) > MOST_PICTURES:
            raise BadTask(
                f"That is {pictures} pictures and scanned pages, and the most is {MOST_PICTURES}. Attach fewer."
            )
        return found

    def contents(self, file: PinnedFile, supplies: Supplies) -> Contents:
        reader = self._collections.kind_for(file.name).reader
        assert reader
        if not self._blobs.path(file.sha256).is_file():
            raise BadTask(f"The attachment “{file.name}” is no longer here. Attach it again.")
        try:
            return reader.attach(self._blobs.file(file), supplies)
        except ToolError as error:
            raise BadTask(str(error)) from error

    def _kept(self, contents: Contents) -> list[Picture]:
        return [
            Picture(
                title=one.title,
                sha256=self._blobs.keep(one.title, BytesIO(one.content)),
                media_type=one.media_type,
                width=one.width,
                height=one.height,
            )
            for one in contents.pictures
        ]
