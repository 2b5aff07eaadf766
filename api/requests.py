"""Reading what a program or a visitor sends, and refusing it in words."""

import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import IO, Any

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from engine.errors import Busy, CapReached, NotAllowed, NotFound, StorageError, UserError
from engine.support.disk_errors import explained
from engine.support.strict_json import well_formed_json

LARGEST_BODY, LARGEST_FORM = 1_000_000, 100_000_000
Files = list[tuple[str, IO[bytes]]]

logger = logging.getLogger(__name__)


class Refusal(Exception):
    def __init__(self, status: int, reason: str, headers: dict[str, str] | None = None) -> None:
        self.response = JSONResponse({"error": reason}, status, headers)


def refusing(handler: Callable[[Request], Awaitable[Response]]) -> Callable[[Request], Awaitable[Response]]:
    """Turns every error into a refusal."""

    async def respond(request: Request) -> Response:
        try:
            return await handler(request)
        except Exception as error:
            return _refusal(error).response

    return respond


def _refusal(error: Exception) -> Refusal:
    match explained(error) or error:
        case Refusal() as refusal:
            return refusal
        case Busy() as busy:
            return Refusal(429, str(busy), {"Retry-After": str(busy.seconds)})
        case CapReached():
            return Refusal(429, str(error), {"Retry-After": "3600"})
        case NotAllowed():
            return Refusal(403, str(error))
        case NotFound():
            return Refusal(404, str(error))
        case UserError() as fault:
            return Refusal(503 if isinstance(fault, StorageError) else 422, str(fault))
        case ClientDisconnect():
            return Refusal(400, "The request was cut off. Send it again.")
    logger.error("A request failed", exc_info=error)  # Not its address, which may be a secret.
    return Refusal(500, "Loopglass hit a fault of its own. Its terminal has details.")


async def json_in(request: Request, like: str, if_empty: bytes = b"") -> Any:
    body, size = b"", 0
    async for chunk in request.stream():  # The rest is read and dropped, or the client might never see the answer.
        size += len(chunk)
        body += chunk if size <= LARGEST_BODY else b""
        if size > 50 * LARGEST_BODY:
            break
    if size > LARGEST_BODY:
        raise Refusal(413, "The body is over 1 MB. Give the agent long texts as files.")
    return _read(body or if_empty, f"The body is not JSON. Send one like {like}.")


@asynccontextmanager
async def task_in(request: Request, like: str) -> AsyncIterator[tuple[Any, Files]]:
    """JSON, or a form with the same fields and any files. The files are closed afterwards."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        yield await json_in(request, like), []
        return
    if not (length := request.headers.get("content-length", "")).isdecimal() or int(length) > LARGEST_FORM:
        raise Refusal(413, "The files are over 100 MB together, or the request does not give its length. Attach fewer.")
    try:
        form = await request.form(max_files=50, max_fields=20, max_part_size=LARGEST_BODY)
    except (HTTPException, MultiPartException, ValueError):
        raise Refusal(
            422, "The form cannot be read, or has too many parts. Send its fields and at most 10 files."
        ) from None
    try:
        fields: dict[str, Any] = {name: value for name, value in form.multi_items() if isinstance(value, str)}
        if "inputs" in fields:
            fields["inputs"] = _read(fields["inputs"], '“inputs” is not JSON. Send it like {"customer": "…"}.')
        yield fields, [(one.filename or "", one.file) for _, one in form.multi_items() if isinstance(one, UploadFile)]
    finally:
        await form.close()


def _read(text: str | bytes, otherwise: str) -> Any:
    try:
        return well_formed_json(json.loads(text))
    except (ValueError, RecursionError):
        raise Refusal(422, otherwise) from None
