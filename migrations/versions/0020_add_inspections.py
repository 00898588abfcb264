"""Keep each upload until an agent has asked its build system, and its sender has chosen"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    owner = sa.ForeignKey("users.id", ondelete="CASCADE")
    moment = sa.DateTime(timezone=True)
    op.create_table(
        "inspections",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("owner_id", sa.BigInteger(), owner, nullable=False, index=True),
        sa.Column("created_at", moment, server_default=sa.func.now(), nullable=False),
        sa.Column("request", JSONB(), nullable=False),
        sa.Column("archive", sa.LargeBinary()),
        sa.Column("board_id", sa.BigInteger(), sa.ForeignKey("boards.id", ondelete="SET NULL")),
        sa.Column("fence", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("expires_at", moment),
        sa.Column("log", sa.Text(), server_default="", nullable=False),
        sa.Column("outcome", JSONB()),
        sa.Column("held_sources", sa.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.CheckConstraint("(archive IS NULL) = (outcome IS NOT NULL)", "ends_once"),
    )


def downgrade() -> None:
    op.drop_table("inspections")
