"""Add sealed texts, and who made each invitation"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "sealed_texts",
        sa.Column("secret_hash", sa.Text(), primary_key=True),
        sa.Column("ciphertext", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False, index=True),
    )
    op.add_column("invitations", sa.Column("inviter_id", sa.BigInteger()))
    op.create_foreign_key(None, "invitations", "users", ["inviter_id"], ["id"])
    op.add_column(
        "invitations",
        sa.Column("inviter_unknown", sa.Boolean(), server_default="false", nullable=False),
    )
    op.execute("UPDATE invitations SET inviter_unknown = true WHERE note <> 'From a shell'")
    # Any of them may be the disabled admin's.
    op.execute(
        "UPDATE invitations SET expires_at = least(expires_at, now()) WHERE inviter_unknown "
        "AND EXISTS (SELECT FROM users WHERE role = 'admin' AND disabled_at IS NOT NULL)"
    )


def downgrade() -> None:
    op.drop_column("invitations", "inviter_unknown")
    op.drop_column("invitations", "inviter_id")
    op.drop_table("sealed_texts")
