from sqlalchemy import CheckConstraint, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pqfarm_orchestrator.storage.tables.base import BaseRow, Now, part_of


class BlobRow(BaseRow):
    """One file's content, shared by all the trees that hold it."""

    __tablename__ = "blobs"
    __table_args__ = (CheckConstraint("hash = encode(sha256(content), 'hex')", "named_by_content"),)

    hash: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class SourceRow(BaseRow):
    __tablename__ = "sources"

    hash: Mapped[str] = mapped_column(primary_key=True)
    bundled_as: Mapped[str | None]
    """The name under which some release bundles it. Its row is the farm's, whoever sends it."""
    created_at: Mapped[Now]


class SourceFileRow(BaseRow):
    __tablename__ = "source_files"

    source_hash: Mapped[str] = part_of("sources.hash", primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    blob_hash: Mapped[str] = mapped_column(ForeignKey("blobs.hash"), index=True)


class SourceUploadRow(BaseRow):
    """Shows that a user had the files themselves. To know their hash is not enough."""

    __tablename__ = "source_uploads"

    source_hash: Mapped[str] = mapped_column(ForeignKey("sources.hash"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    size: Mapped[int]
    uploaded_at: Mapped[Now]
