"""Packs an upload for an agent to inspect, and opens it again."""

import io
import zipfile
from dataclasses import replace

from pqfarm.intake.archives import require_archive_size, unpack
from pqfarm.intake.script_files import hidden_files
from pqfarm.intake.upload import NEVER_COMPILED, Upload
from pqfarm.model.errors import BadInput
from pqfarm.model.hints import NO_HINTS, Hints
from pqfarm.wire.inspections import InspectionRequest


def packed(upload: Upload, scheme: str | None = None, hints: Hints = NO_HINTS) -> InspectionRequest:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, file in {**upload.files, **hidden_files(upload)}.items():
            is_unread = path.endswith(NEVER_COMPILED) and not path.endswith(".rsp")
            archive.writestr(path, b"" if is_unread else file.read())
    name = f"{upload.top.rpartition('/')[2][:200]}.zip"
    require_archive_size(buffer.tell(), name)
    return InspectionRequest(
        name=name, archive=buffer.getvalue(), folder=upload.top, scheme=scheme, hints=hints
    )


def unpacked(request: InspectionRequest) -> Upload:
    upload = unpack(request.archive, request.name)
    if request.folder == ".":
        return upload
    if not upload.below(top := f"{upload.top}/{request.folder}"):
        raise BadInput(f"{request.name} has no folder {request.folder} with files in it.")
    return replace(upload, top=top)
