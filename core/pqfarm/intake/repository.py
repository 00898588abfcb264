"""The files of an upload and those that its build generated, by their paths from its top."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from pqfarm.intake import c_text
from pqfarm.intake.upload import FOR_TESTS, Upload
from pqfarm.model.text import decode

_NAMED = re.compile(
    r"""(?:#[ \t]*(?:include|embed)|\.include|\.incbin)"""
    r"""[ \t]*\\?["<]([^"<>\\\n]{1,300})\\?[">]"""
)
_IN_A_MACRO = re.compile(r'#[ \t]*define[ \t]+\w+[ \t]+["<]([\w./+-]{1,300}\.\w{1,9})[">]')
_BY_A_MACRO = re.compile(r"#[ \t]*include[ \t]+\w")
_COMPUTED = re.compile(r"#[ \t]*include[ \t]+\w+[ \t]*\(")
_HEADERS = (".h", ".hpp", ".inc", ".i")


class BuiltRepository:
    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self.paths = frozenset(upload.below(upload.top))
        self.generated: Mapping[str, bytes] = {}
        self._code: dict[bytes, str] = {}
        self._named: dict[bytes, list[str]] = {}
        self._contents: dict[str, bytes] = {}

    def beside(self, generated: Mapping[str, bytes]) -> "BuiltRepository":
        """It shares what has been read."""
        other = object.__new__(BuiltRepository)
        other.__dict__ |= self.__dict__ | {"generated": generated}
        return other

    def __contains__(self, path: str) -> bool:
        return path in self.generated or path in self.paths

    def read(self, path: str) -> bytes:
        if path in self.generated:
            return self.generated[path]
        if path not in self._contents:
            self._contents[path] = self.upload.read(f"{self.upload.top}/{path}")
        return self._contents[path]

    def code(self, path: str) -> str:
        """Without its comments."""
        if (content := self.read(path)) not in self._code:
            self._code[content] = c_text.without_comments(decode(content))
        return self._code[content]

    def reached_from(self, files: Iterable[str], folders: Collection[str]) -> set[str]:
        """The files, and all that they may include under any condition."""
        ahead = list(files)
        reached: set[str] = set()
        in_macros: set[str] = set()
        by_macros = set(folders)
        while ahead := ahead or self._unreached(in_macros, by_macros, reached):
            if (path := ahead.pop()) in reached or path not in self:
                continue
            reached.add(path)
            places = [posixpath.dirname(path), *folders]
            ahead += [one for name in self._names_in(path) for one in self._found(name, places)]
            if _COMPUTED.search(self.code(path)):
                ahead += self._headers_below(places)
            in_macros.update(_IN_A_MACRO.findall(self.code(path)))
            by_macros.update(places[:1] if _BY_A_MACRO.search(self.code(path)) else ())
        return reached

    def _unreached(self, names: set[str], folders: set[str], reached: set[str]) -> list[str]:
        """A macro may name a file in one header, and be included in another."""
        return [one for name in names for one in self._found(name, folders) if one not in reached]

    def _names_in(self, path: str) -> list[str]:
        if (content := self.read(path)) not in self._named:
            self._named[content] = list(dict.fromkeys(_NAMED.findall(self.code(path))))
        return self._named[content]

    def _found(self, name: str, folders: Iterable[str]) -> Iterator[str]:
        paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
        return (path for path in paths if path in self)

    def _headers_below(self, folders: Iterable[str]) -> list[str]:
        """For an #include whose name is put together by macros."""
        starts = tuple("" if folder in ("", ".") else f"{folder}/" for folder in folders)
        headers = (one for one in (*self.paths, *self.generated) if one.endswith(_HEADERS))
        return [one for one in headers if one.startswith(starts) and not FOR_TESTS.search(one)]
