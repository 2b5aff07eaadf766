"""Handing a run's file to the browser, in a form that cannot act on this site or in a spreadsheet."""

from pathlib import Path, PurePosixPath

from starlette.responses import FileResponse, Response

from ui.widgets.downloadable import content_of, is_sheet

_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def workbook_download(content: bytes) -> Response:
    return Response(
        content,
        200,
        {**_HEADERS, "Content-Disposition": 'attachment; filename="table.xlsx"'},
        "application/octet-stream",
    )


def picture(path: Path, media_type: str) -> Response:
    """A run file can name any type, so only these two are believed."""
    return FileResponse(path, 200, _HEADERS, "image/png" if media_type == "image/png" else "image/jpeg")


def download(path: Path, name: str) -> Response:
    name = PurePosixPath(name).name
    if name.lower().endswith(".pdf"):  # Shown, so that a link can lead to a page of it.
        return FileResponse(path, 200, _HEADERS, "application/pdf", filename=name, content_disposition_type="inline")
    response = FileResponse(path, 200, _HEADERS, "application/octet-stream", filename=name)
    return Response(content_of(path, name), 200, response.headers) if is_sheet(name) else response
