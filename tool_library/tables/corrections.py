"""What a person can say about how a file's tables are read."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from engine.tool import StoredFile, ToolError
from tool_library.tables.headers import MOST_HEADER_ROWS

SetAside = Literal["found", "none", "all"]


class Corrections(BaseModel):
    """A file's settings, each by the name of its sheet."""

    types: dict[str, dict[str, str]] = {}
    header_rows: dict[str, int] = {}
    """The last row of names."""
    header_depths: dict[str, Annotated[int, Field(ge=1, le=MOST_HEADER_ROWS)]] = {}
    totals: dict[str, SetAside] = {}
    """Which total rows are set aside. "all" takes in those that are in doubt."""
    without_hidden: dict[str, bool] = {}
    unsplit: dict[str, bool] = {}
    """The sheet is one table, whatever stands further down."""

    def totals_of(self, sheet: str) -> SetAside:
        return self.totals.get(sheet, "found")


def sheet_of(key: str) -> str:
    """A second table in a sheet has the key "Sheet/2". No sheet's name has a slash."""
    return key.partition("/")[0]


def corrections_of(file: StoredFile) -> Corrections:
    try:
        return Corrections.model_validate(file.settings)
    except ValidationError as error:
        raise ToolError(f"The corrections that came with “{file.name}” are damaged. Add the file alone.") from error
