"""Turning the bytes of a text file into text."""

import codecs
import re

from engine.tool import StoredFile, ToolError, one_line

# With every encoding on offer, short files are often taken for rare ones.
NAMES = {
    "utf_8": "UTF-8",
    "utf_16_le": "UTF-16",
    "utf_16_be": "UTF-16, big-endian",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859_2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8_r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Chinese (GBK)",
    "big5hkscs": "Chinese (Big5)",
    "cp932": "Japanese (Shift-JIS)",
    "euc_jis_2004": "Japanese (EUC-JP)",
    "cp949": "Korean (EUC-KR)",
}
_TITLES = {codecs.lookup(encoding).name: title for encoding, title in NAMES.items()}
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")


def encoding_of(file: StoredFile) -> tuple[str, list[str]]:
    """The encoding, and a note if it had to be guessed."""
    if (chosen := file.settings.get("encoding")) in NAMES:
        return "utf_8_sig" if chosen == "utf_8" else chosen, []
    sample = _sample(file.path.read_bytes())
    encoding, media_type = _detect(sample)
    if media_type.startswith("image/") and not encoding:
        raise ToolError(
            f"“{file.name}” is a picture, and Loopglass reads only text. "
            "Add the document that it was made from, or put it through text recognition (OCR)."
        )
    if encoding is None:
        raise ToolError(f"“{file.name}” is not text. Save it as text, or as one of PDF, DOCX, PPTX, XLSX and CSV.")
    if encoding.startswith("utf") or sample.isascii():
        return "utf_8_sig" if encoding == "utf-8" else encoding, []
    words = re.findall(r"[^\s,;\"<>|]+", sample[:2000].decode(encoding, "ignore"))
    shown = one_line(", ".join([word for word in dict.fromkeys(words) if not word.isascii()][:3]), 60)
    title = _TITLES.get(codecs.lookup(encoding).name, encoding)
    advice = "If that is misspelt, save it as UTF-8, or choose another under Preview in the Library."
    return encoding, [f"It is not UTF-8, and was read as {title}, which gives “{shown}”. {advice}"]


def text_of(file: StoredFile) -> tuple[str, list[str]]:
    encoding, notes = encoding_of(file)
    try:
        return file.path.read_text(encoding).replace("\0", "").lstrip("\ufeff").rstrip("\x1a"), notes
    except UnicodeError as error:
        raise undecodable(file) from error


def undecodable(file: StoredFile) -> ToolError:
    if (chosen := file.settings.get("encoding")) in NAMES:
        return ToolError(f"“{file.name}” cannot be read as {NAMES[chosen]}. Choose another encoding.")
    return ToolError(f"Part of “{file.name}” is in another encoding than the rest. Save it as UTF-8 and try again.")


def decoded(content: bytes, declared: str | None) -> str:
    """For a reply from the web, whose headers may say what it is in."""
    try:
        return content.decode(declared or _detect(_sample(content))[0] or "utf_8", "replace").lstrip("\ufeff")
    except (LookupError, ValueError):  # The server named an encoding that does not exist.
        return content.decode(errors="replace")


def _sample(content: bytes) -> bytes:
    """chardet weighs only the start of what it is given, which in a long file may be plain ASCII."""
    first = _BEYOND_ASCII.search(content)
    return content[(first.start() - 16) // 4 * 4 :] if first and first.start() > 2_000 else content


def _detect(content: bytes) -> tuple[str | None, str]:
    import chardet

    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        compat_names=False,
        include_encodings=[*NAMES, "ascii", "utf_8_sig", "utf_16", "utf_32"],
    )
    return found["encoding"], found["mime_type"] or ""
