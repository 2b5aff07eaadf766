"""DOCX and XLSX files are ZIPs, and a small one can unpack to gigabytes."""

import zipfile

from engine.tool import StoredFile, ToolError

_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"


def check_package(file: StoredFile, kind: str, most_unpacked: int) -> None:
    with file.path.open("rb") as content:
        if content.read(4) == _OLD_OFFICE_FILE:
            raise ToolError(
                f"“{file.name}” has a password, or is in an old Office format. Save it as {kind} with no password."
            )
    try:
        with zipfile.ZipFile(file.path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise damaged(file, kind) from error
    if unpacked > most_unpacked:
        raise ToolError(f"“{file.name}” unpacks to over {most_unpacked // 1_000_000:,} MB. Split it up.")


def damaged(file: StoredFile, kind: str) -> ToolError:
    is_spelt_out = kind.isupper() and kind[0] in "AEFHILMNORSX"  # These letters' names begin with a vowel.
    sort = f"{'an' if is_spelt_out else 'a'} {kind} file"
    return ToolError(f"“{file.name}” is damaged, or is not {sort}. Open it, save it as {kind}, and try again.")
