"""The zip files in which Word and Excel keep their parts."""

import io
import posixpath
import re
import zipfile
from typing import Any, NamedTuple

from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike

RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Office keeps an encrypted file, like those of its old formats, in this container.
_OLE = b"\xd0\xcf\x11\xe0"
_UNDERSCORE = b"_x005F_"
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


class Link(NamedTuple):
    #: The last word of its type, such as ``footnotes``.
    kind: str
    part: str


class Package:
    """Strict Open XML differs in the names of its namespaces, and is read under the usual ones."""

    def __init__(self, path: PathLike, content: bytes, kind: str) -> None:
        if content.startswith(_OLE):
            raise SrlError(
                f"{path}: has a password, or is in an older format; save it again without"
            )
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except zipfile.BadZipFile as error:
            raise SrlError(f"{path}: not a whole {kind} ({error})") from None
        if sum(member.file_size for member in self._zip.infolist()) > limits.UNPACKED.value:
            raise SrlError(f"{path}: {limits.UNPACKED.refusal()}")
        self._content = content
        self._names = {name.lower(): name for name in self._zip.namelist()}  # Case means nothing.
        if (main := self.linked("", "officeDocument")) == []:
            raise SrlError(f"{path}: not a whole {kind} (it has no main part)")
        self.main = main[0]

    def read(self, part: str) -> bytes:
        content = self._zip.read(part)
        if not part.endswith((".xml", ".rels")):
            return content
        return _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)

    def xml(self, part: str) -> Any:
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(part), parser)

    def links(self, part: str) -> dict[str, Link]:
        """By their ids, the other parts that one points to. The package's own name is empty."""
        folder, name = posixpath.split(part)
        listing = self._names.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
        if listing is None:
            return {}
        found = {}
        for link in self.xml(listing):
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
            if stored := self._names.get(target.lower()):
                found[link.get("Id")] = Link(link.get("Type", "").rpartition("/")[2], stored)
        return found

    def linked(self, part: str, *kinds: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.kind in kinds]

    def usual_form(self) -> io.BytesIO:
        """For openpyxl, which drops an escaped underscore of a shared string only in capitals."""
        shared = self.linked(self.main, "sharedStrings")
        has_escapes = any(_UNDERSCORE in self._zip.read(part) for part in shared)
        if not has_escapes and not _STRICT.search(self._zip.read(self.main)):
            return io.BytesIO(self._content)
        with zipfile.ZipFile(rewritten := io.BytesIO(), "w") as target:
            for part in self._zip.namelist():
                target.writestr(part, self.read(part).replace(_UNDERSCORE, _UNDERSCORE.lower()))
        return rewritten
