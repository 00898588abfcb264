"""Makes archives in memory."""

import io
import stat
import tarfile
import zipfile
from dataclasses import dataclass

from tests.support.runs import TESTS

LAYOUTS = TESTS / "fixtures" / "layouts"


@dataclass(frozen=True)
class Link:
    target: str


def files_of(layout: str) -> dict[str, bytes | Link]:
    top = LAYOUTS / layout
    return {
        str(path.relative_to(top)): (
            Link(str(path.readlink())) if path.is_symlink() else path.read_bytes()
        )
        for path in sorted(top.rglob("*"))
        if not path.is_dir()
    }


def as_zip(files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member, is_link = zipfile.ZipInfo(name), isinstance(content, Link)
            member.external_attr = (stat.S_IFLNK if is_link else stat.S_IFREG) << 16
            archive.writestr(member, content.target if is_link else content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def as_tar(files, compression="gz") -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, Link):
                member.type, member.linkname = tarfile.SYMTYPE, content.target
                archive.addfile(member)
            else:
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()
