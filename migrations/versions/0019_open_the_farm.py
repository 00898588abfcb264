"""Add guests, linked identities, maintainers, limits on tokens, and stopping a night"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    _allow_roles("guest", "member", "admin")
    op.create_table(
        "identities",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        _user("user_id", nullable=False),
        sa.Column("issuer", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.UniqueConstraint("issuer", "subject"),
    )
    op.create_table(
        "maintainers",
        _project(),
        _user("user_id"),
        sa.PrimaryKeyConstraint("project_id", "user_id"),
    )
    op.add_column("submissions", _user("sender_id"))
    op.add_column("tokens", _project())
    op.add_column("tokens", sa.Column("targets", sa.ARRAY(sa.Text())))
    op.create_check_constraint(
        "a_project_limits_submit", "tokens", "project_id IS NULL OR scope = 'submit'"
    )
    op.create_check_constraint(
        "targets_limit_an_agent", "tokens", "targets IS NULL OR scope = 'agent'"
    )
    op.add_column("nights", sa.Column("stopped", sa.Boolean(), server_default="f", nullable=False))


def downgrade() -> None:
    # Without its limit, a token or an account could do more than was meant.
    op.execute(
        "UPDATE tokens SET revoked_at = now() WHERE project_id IS NOT NULL OR targets IS NOT NULL"
    )
    op.execute("UPDATE users SET role = 'member', disabled_at = now() WHERE role = 'guest'")
    op.execute("DELETE FROM invitations WHERE role = 'guest'")
    op.drop_column("nights", "stopped")
    op.drop_column("tokens", "targets")
    op.drop_column("tokens", "project_id")
    op.drop_column("submissions", "sender_id")
    op.drop_table("maintainers")
    op.drop_table("identities")
    _allow_roles("member", "admin")


def _user(name: str, nullable: bool = True) -> sa.Column[int]:
    return sa.Column(
        name, sa.BigInteger(), sa.ForeignKey("users.id"), nullable=nullable, index=True
    )


def _project() -> sa.Column[int]:
    return sa.Column(
        "project_id", sa.BigInteger(), sa.ForeignKey("projects.id", ondelete="CASCADE")
    )


def _allow_roles(*roles: str) -> None:
    for table in ("users", "invitations"):
        op.drop_constraint(op.f(f"{table}_role"), table)
        op.create_check_constraint("role", table, sa.column("role", sa.String(32)).in_(roles))
