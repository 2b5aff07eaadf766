"""Pictures and scanned pages, made as small as a model reads them. Call these through `isolated`."""

from collections.abc import Sequence
from contextlib import closing
from io import BytesIO
from typing import TYPE_CHECKING

from engine.tool import Bitmap, Progress, StoredFile, ToolError

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic", ".heif")
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
_LONGEST_SIDE = 1568  # Providers scale a larger picture down, after it has been sent.
_MOST_PAGES = 20
_LARGEST_PNG = 600_000


def read_picture(file: StoredFile, progress: Progress) -> list[Bitmap]:
    """A TIFF may hold several pages, as a scanner's does."""
    from PIL import Image, ImageOps, ImageSequence

    try:
        with Image.open(file.path, formats=_FORMATS) as image:
            pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            _check_count(file, pages)
            titles = [f"{file.name}, page {page + 1}" for page in range(pages)] if pages > 1 else [file.name]
            frames = zip(titles, ImageSequence.Iterator(image), strict=False)
            return [_bitmap(title, ImageOps.exif_transpose(frame), image.format == "JPEG") for title, frame in frames]
    except Image.DecompressionBombError:
        raise ToolError(f"“{file.name}” has too many pixels. Make it smaller.") from None
    except (OSError, ValueError, SyntaxError):
        raise ToolError(f"“{file.name}” is damaged, or in a format such as HEIC. Save it as JPEG or PNG.") from None


def render_pages(file: StoredFile, numbers: Sequence[int] | None, progress: Progress) -> list[Bitmap]:
    """Of a PDF. None stands for all of them."""
    import pypdfium2

    with pypdfium2.PdfDocument(file.path) as document:
        numbers = numbers or range(1, len(document) + 1)
        _check_count(file, len(numbers))
        found: list[Bitmap] = []
        for number in numbers:
            progress(f"Reading {file.name}, page {number}", len(found) / len(numbers))
            with closing(document[number - 1]) as page:
                image = page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()
            found.append(_bitmap(f"{file.name}, page {number}", image, is_photo=True))
        return found


def _check_count(file: StoredFile, pages: int) -> None:
    if pages > _MOST_PAGES:
        raise ToolError(
            f"“{file.name}” has {pages:,} scanned pages, and the most is {_MOST_PAGES}. Attach a part of it."
        )


def _bitmap(title: str, image: "Image", is_photo: bool) -> Bitmap:
    """A new picture, so that nothing else in the file is sent, such as where it was taken."""
    from PIL import Image

    if image.mode.startswith("I;16"):  # Converting would clip it to white.
        image = image.point(lambda level: level / 256)
    image = image.convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    if not is_photo:
        flat.save(content := BytesIO(), "PNG")
        if content.tell() <= _LARGEST_PNG:
            return Bitmap(title, content.getvalue(), "image/png", *flat.size)
    flat.save(content := BytesIO(), "JPEG", quality=85)
    return Bitmap(title, content.getvalue(), "image/jpeg", *flat.size)
