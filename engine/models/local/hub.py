"""Files on the Hugging Face hub: what is there, and a download that can be cancelled and resumed."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx2

from engine.errors import UserError

_MOST_PAGES = 20


class NotServed(UserError):
    """The hub answered, but will not hand this file over."""


class Unreachable(UserError):
    """The hub did not answer."""


@dataclass(frozen=True)
class HubFile:
    repo: str
    name: str
    size: int
    version: str
    """The hub's tag for this content. For large files it is their SHA-256."""

    def place_in(self, folder: Path) -> Path:
        # The version is in the name so that a newer file is never appended to half of an older one.
        return folder / f"{self.version[:16]}-{Path(self.name).name}"


def look_up(repo: str, name: str) -> HubFile:
    response = _ask("HEAD", _file_url(repo, name), f"{repo}/{name}")
    # Large files redirect to a storage host, and only the hub's own answer carries their hash.
    hub_headers = [answer.headers for answer in (*response.history, response)]
    tag = next((h["x-linked-etag"] for h in hub_headers if "x-linked-etag" in h), None)
    size = next((h["x-linked-size"] for h in hub_headers if "x-linked-size" in h), None)
    return HubFile(
        repo,
        name,
        size=int(size or response.headers.get("content-length", "0")),
        version=re.sub(r"^W/|\W", "", tag or response.headers.get("etag", "")),
    )


def pick_gguf(repo: str, quantization: str) -> str:
    """The repository's GGUF file with this quantization, or a middling one if none is named."""
    names = [name for name in _names_in(repo) if name.lower().endswith(".gguf")]
    names = [name for name in names if not re.search(r"mmproj|-\d+-of-\d+\.", name)]
    for wanted in [quantization] if quantization else ["q4_k_m", "q4_0", "q8_0", ""]:
        if matches := [name for name in names if wanted.lower() in name.lower()]:
            exact = re.compile(rf"(?<![a-z]){re.escape(wanted)}\.gguf", re.I)  # F16 is also part of BF16.
            return next(filter(exact.search, matches), matches[0])
    offered = f" It has: {', '.join(names)}." if names else " Choose a repository whose name ends in GGUF."
    raise NotServed(f"{repo} has no single {quantization or 'GGUF'} file.{offered}")


def _names_in(repo: str) -> Iterator[str]:
    url = httpx2.URL(f"{_endpoint()}/api/models/{repo}/tree/main")
    for _ in range(_MOST_PAGES):
        response = _ask("GET", str(url), repo)
        yield from (entry["path"] for entry in response.json())
        if "next" not in response.links:
            return
        # Only its cursor is taken, so that the token goes to no other host.
        url = url.copy_with(query=httpx2.URL(response.links["next"]["url"]).query)


def download(file: HubFile, target: Path) -> Iterator[int]:
    """Append what `target` still lacks, yielding its size as it grows. Closing the iterator cancels."""
    have = target.stat().st_size if target.exists() else 0
    if not have or have < file.size:
        try:
            yield from _fetch_from(have, file, target)
        except httpx2.HTTPError as error:
            raise UserError(
                "The download was interrupted. Check your connection and try again: it carries on where it stopped."
            ) from error


def check(file: HubFile, target: Path) -> Iterator[int]:
    """Yields how much has been checked, since gigabytes take a while. Closing the iterator cancels."""
    if re.fullmatch(r"[0-9a-f]{64}", file.version):
        digest = hashlib.sha256()
        with target.open("rb") as content:
            while piece := content.read(2**22):
                digest.update(piece)
                yield content.tell()
        is_intact = digest.hexdigest() == file.version
    else:
        is_intact = file.size in (0, target.stat().st_size)
    if not is_intact:
        target.unlink()
        raise UserError("The downloaded file was damaged, so it was removed. Try the download again.")


def _fetch_from(have: int, file: HubFile, target: Path) -> Iterator[int]:
    headers = {"Range": f"bytes={have}-"} if have else {}
    with _client() as client, client.stream("GET", _file_url(file.repo, file.name), headers=headers) as response:
        _raise_if_refused(response, f"{file.repo}/{file.name}")
        resumed = response.status_code == 206
        with target.open("ab" if resumed else "wb") as output:
            for chunk in response.iter_bytes():
                output.write(chunk)
                yield output.tell()


def _ask(method: str, url: str, subject: str) -> httpx2.Response:
    try:
        with _client() as client:
            response = client.request(method, url)
    except httpx2.HTTPError as error:
        raise Unreachable(
            "The model hub cannot be reached. Check your internet connection, "
            "or choose a GGUF file that you already have in Settings."
        ) from error
    _raise_if_refused(response, subject)
    return response


def _raise_if_refused(response: httpx2.Response, subject: str) -> None:
    if response.status_code == 429 or response.is_server_error:
        raise UserError(f"The model hub is busy (HTTP {response.status_code}). Try again in a minute.")
    if not response.is_success:
        raise NotServed(
            f"The model hub will not serve {subject} (HTTP {response.status_code}). "
            "Check the name; a private or gated model also needs HF_TOKEN to be set."
        )


def _client() -> httpx2.Client:
    headers = {"Accept-Encoding": "identity"}  # Sizes and ranges count the file's own bytes.
    if token := os.environ.get("HF_TOKEN", "").strip():
        headers["Authorization"] = f"Bearer {token}"
    patience = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", 30))
    return httpx2.Client(headers=headers, follow_redirects=True, timeout=httpx2.Timeout(patience, connect=8))


def _file_url(repo: str, name: str) -> str:
    return f"{_endpoint()}/{repo}/resolve/main/{name}"


def _endpoint() -> str:
    return os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
