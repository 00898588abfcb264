"""Gathers the entries of an archive, or the files of a form, within the limits."""

import posixpath
import re
from collections.abc import Callable, Mapping

from pqfarm.intake.limits import MAX_ENTRIES, MAX_UNPACKED_BYTES
from pqfarm.intake.upload import File, Upload, is_clutter, is_only_hidden, tidy_name
from pqfarm.model.errors import BadInput

_MAX_LINK_HOPS = 40
_MAX_PATH = 1_024
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


class Entries:
    def __init__(self, title: str) -> None:
        self.title = title
        self._files: dict[str, File] = {}
        self._hidden: dict[str, File] = {}
        self._links: dict[str, str] = {}
        self._count = 0
        self._bytes = 0

    def add_file(self, name: str, size: int, read: Callable[[], bytes]) -> None:
        if path := self.admit(name):
            self._weigh(size)
            content = read()
            if path in self._files and self._files[path].read() != content:
                raise BadInput(f"{self.title} holds two different files named {path}.")
            self._files[path] = File.holding(content)
        elif (parts := _parts(name)) and all(map(is_only_hidden, filter(is_clutter, parts))):
            self._hidden["/".join(parts)] = File.holding(read())

    def add_link(self, name: str, target: str, from_top: bool = False) -> None:
        if path := self.admit(name):
            target = tidy_name(target).replace("\\", "/")
            if _ABSOLUTE.match(target):
                raise self._leaves(path, target)
            self._links[path] = "../" * (path.count("/") if from_top else 0) + target[:_MAX_PATH]

    def admit(self, name: str) -> str | None:
        """Counts an entry, and returns its path unless it is clutter."""
        self._count += 1
        if self._count > MAX_ENTRIES:
            raise self.too_many()
        if len(name) > _MAX_PATH:
            raise BadInput(f"A path in {self.title} is past the limit of {_MAX_PATH} characters.")
        path, parts = tidy_name(name).replace("\\", "/"), _parts(name)
        if _ABSOLUTE.match(path) or ".." in parts:
            raise BadInput(f"The path {path} leads outside {self.title}.")
        return None if any(map(is_clutter, parts)) else "/".join(parts)

    def too_many(self) -> BadInput:
        return BadInput(f"{self.title} is past the limit of {MAX_ENTRIES:,} files and folders.")

    def too_large(self) -> BadInput:
        limit = MAX_UNPACKED_BYTES >> 20
        return BadInput(f"{self.title} unpacks to more than the limit of {limit} MiB.")

    def as_upload(self, top: str) -> Upload:
        stored = Upload(top, self._files)
        files, dangling = dict(self._files), {}
        for path, typed in self._links.items():
            target = self._follow(path)
            if target in self._files:
                files[path] = self._files[target]
            elif target is not None and (inside := stored.below(target)):
                files |= {f"{path}/{name}": self._files[f"{target}/{name}"] for name in inside}
            else:
                dangling[f"{top}/{path}"] = typed
            if len(files) > MAX_ENTRIES:
                raise self.too_many()
        named = {f"{top}/{path}": file for path, file in files.items()}
        hidden = {f"{top}/{path}": file for path, file in self._hidden.items()}
        return Upload(top, named, dangling, hidden=lambda _: hidden)

    def _weigh(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_UNPACKED_BYTES:
            raise self.too_large()

    def _follow(self, link: str) -> str | None:
        """As the kernel would, part by part. None if the links go round in a circle."""
        reached, ahead, hops = "", link.split("/")[::-1], 0
        while ahead:
            part = ahead.pop()
            if part == "..":
                if not reached:
                    raise self._leaves(link, self._links[link])
                reached = posixpath.dirname(reached)
            elif (step := posixpath.join(reached, part)) in self._links:
                if (hops := hops + 1) > _MAX_LINK_HOPS:
                    return None
                ahead += self._links[step].split("/")[::-1]
            elif part not in ("", "."):
                reached = step
        return reached

    def _leaves(self, link: str, target: str) -> BadInput:
        return BadInput(
            f"The link {link} points to {target}, outside {self.title}. Pack the whole checkout, "
            "or pack the files that the links point to (tar --dereference)."
        )


def upload_of(files: Mapping[str, bytes]) -> Upload:
    """The files of a form."""
    entries = Entries("the upload")
    for name, content in files.items():
        entries.add_file(name, len(content), File.holding(content).read)
    return entries.as_upload("upload")


def _parts(name: str) -> list[str]:
    return [part for part in tidy_name(name).replace("\\", "/").split("/") if part not in ("", ".")]
