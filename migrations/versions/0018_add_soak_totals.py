"""Count the exchanges that the nights have tried on each program"""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    sources = sa.ForeignKey("sources.hash", ondelete="CASCADE")
    op.create_table(
        "soak_totals",
        sa.Column("source_hash", sa.Text(), sources, primary_key=True),
        sa.Column("scheme", sa.Text(), primary_key=True),
        sa.Column("target", sa.Text(), primary_key=True),
        sa.Column("build", sa.Text(), primary_key=True),
        sa.Column("epoch", sa.BigInteger(), primary_key=True),
        sa.Column("fresh", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("wrong", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("next_turn_at", sa.DateTime(timezone=True)),
    )


def downgrade() -> None:
    op.drop_table("soak_totals")
    # The earlier release cannot read these jobs' specifications.
    op.execute("DELETE FROM jobs WHERE spec ? 'only_soak'")
