"""Unpacking a tar file without letting it write elsewhere."""

import atexit
import gzip
import lzma
import os
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike


def _plain_members(archive: tarfile.TarFile, shown: PathLike) -> Iterator[tarfile.TarInfo]:
    for member in archive:
        name = PurePosixPath(member.name.replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or not (member.isfile() or member.isdir()):
            raise SrlError(f"{shown}: refused, as {member.name!r} is a link or leaves the folder")
        yield member


@contextmanager
def _scratch() -> Iterator[str]:
    """Windows cannot delete weights that ONNX Runtime has mapped, so they wait for the exit."""
    folder = tempfile.mkdtemp()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if os.path.exists(folder):
            atexit.register(shutil.rmtree, folder, ignore_errors=True)


@contextmanager
def without_links(folder: Path) -> Iterator[Path]:
    """The folder, or a copy if its files are links, as in the Hugging Face cache."""
    if not any(path.is_symlink() for path in folder.iterdir()):
        yield folder
        return
    with _scratch() as copy:
        yield Path(shutil.copytree(folder, copy, dirs_exist_ok=True))


@contextmanager
def unpacked(path: PathLike, *, shown: PathLike | None = None) -> Iterator[Path]:
    """A folder itself, or a temporary one with a tar file's contents."""
    shown = shown or path
    if os.path.isdir(path):
        yield Path(path)
        return
    if not os.path.exists(path):
        raise SrlError(f"{shown}: no such file or folder")
    with _scratch() as folder:
        try:
            with tarfile.open(path) as archive:
                for member in _plain_members(archive, shown):
                    archive.extract(member, folder, set_attrs=False)
                # The checksum of a compressed file is compared only at its very end.
                while archive.fileobj and archive.fileobj.read(1 << 20):
                    pass
        except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError) as error:
            reason = str(error).splitlines()[0].rstrip(":")
            raise SrlError(f"{shown}: not a whole tar archive ({reason})") from None
        yield Path(folder)
