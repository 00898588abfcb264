"""The files that a build script is given: the upload's, and the hidden ones that a script names."""

import posixpath
import re

from pqfarm.intake.limits import MAX_ENTRIES, MAX_UNPACKED_BYTES
from pqfarm.intake.upload import NEVER_COMPILED, File, Upload, as_saved_on_unix
from pqfarm.model.errors import BadInput
from pqfarm.model.recipes import RECIPE_FILE

_SCRIPT = re.compile(
    r"(^|/)((GNUm|m|M)akefile[^/]*|CMakeLists\.txt|meson[._](build|options)(\.txt)?)$"
    r"|\.(mk|mak|make|cmake)$"
)


def is_script(path: str) -> bool:
    return _SCRIPT.search(path) is not None


def hidden_files(upload: Upload) -> dict[str, File]:
    """Such as those in `.cmake/`. One that no script names may be private, and is never read."""
    scripts = (f"{upload.top}/{name}" for name in upload.below(upload.top) if is_script(name))
    named = set(
        re.findall(r"""(?:^|[\s/("'=])(\.\w[\w.-]*)""", "\n".join(map(upload.text, scripts)))
    )
    return {
        path: file
        for path, file in upload.hidden(named).items()
        if all(part in named for part in upload.within(path).split("/") if part.startswith("."))
    }


def files_for_scripts(upload: Upload, root: str) -> dict[str, bytes]:
    """By their paths from the top. `root` is the folder of the build files."""
    files = {name: upload.files[f"{upload.top}/{name}"] for name in upload.below(upload.top)}
    files |= {upload.within(path): file for path, file in hidden_files(upload).items()}
    own = {name: file for name, file in files.items() if not root or name.startswith(f"{root}/")}
    if not any(
        b".." in as_saved_on_unix(one.read()) for name, one in own.items() if is_script(name)
    ):
        files = own
    wanted = {name: file for name, file in files.items() if not name.endswith(NEVER_COMPILED)}
    if len(files) > MAX_ENTRIES or sum(one.size for one in wanted.values()) > MAX_UNPACKED_BYTES:
        raise BadInput(
            f"It is past the limit of {MAX_ENTRIES:,} files and {MAX_UNPACKED_BYTES >> 20} MiB for "
            f"a build. Name a smaller folder, or list its `sources` in {RECIPE_FILE}."
        )
    contents = {name: wanted[name].read() if name in wanted else b"" for name in files}
    # A program from an earlier build would look up to date.
    return {
        name: as_saved_on_unix(content)
        for name, content in contents.items()
        if not content.startswith(b"\x7fELF") and posixpath.basename(name) != RECIPE_FILE
    }
