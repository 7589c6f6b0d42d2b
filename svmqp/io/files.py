"""Bytes and text, in and out of files."""

import gzip
import math
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 512 * 2**20

ENCODINGS = ["utf_8", "utf_16", "gbk", "cp1252"]


def read_bytes(path: StrPath, *, limit: int = MAX_FILE_BYTES) -> bytes:
    """The file's content, unpacked if it is gzip. More than `limit` bytes are refused."""
    content = bytearray()
    try:
        with open(path, "rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            while block := stream.read(2**20):
                content += block
                if len(content) > limit:
                    raise InputError(f"{path} holds more than the limit of {limit / 2**20:g} MiB.")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file: {error}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return bytes(content)


def decode(content: bytes) -> str:
    """The text in `content`, with no byte-order mark and with "\\n" for every line end."""
    from charset_normalizer import from_bytes

    # The library ranks the valid encodings by how tidy their text looks. A table is not prose, so its
    # language is not weighed and no text is too untidy. UTF-8 is seldom valid by chance, and comes first.
    matches = from_bytes(
        content,
        cp_isolation=ENCODINGS,
        threshold=math.inf,
        language_threshold=math.inf,
        preemptive_behaviour=False,
    )
    match = max(matches, key=lambda match: "utf_8" in match.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        raise InputError("it is not text in a known encoding. Save it as UTF-8 text.")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: StrPath, *, limit: int = MAX_FILE_BYTES) -> str:
    """The decoded text of a plain or gzip file of at most `limit` bytes."""
    content = read_bytes(path, limit=limit)
    with naming(path):
        return decode(content)


@contextmanager
def naming(path: StrPath) -> Iterator[None]:
    """Put the file's name before the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_whole(path: StrPath, data: bytes | str) -> None:
    """Write `data` (text as UTF-8) so that the file holds all of it, or else stays as it was.

    Missing folders are made. A link is followed, and a file that is replaced keeps its permissions.
    """
    content = data.encode() if isinstance(data, str) else data
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(content)  # A pipe or a device is written to, never replaced.
        else:
            _replace(Path(path).resolve(), content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".svmqp-{uuid.uuid4().hex}")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
