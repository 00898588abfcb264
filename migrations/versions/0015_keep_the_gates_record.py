"""Let steps outlive their jobs, accept leaks, and mark the heads that came from a work tree"""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_HASHES = ("source_hash", "baseline_hash")
_FLAGS = (("steps", "withdrawn"), ("steps", "withheld"), ("commit_submissions", "from_work_tree"))
_PUBLISHED = "submissions.published_at IS NOT NULL"


def upgrade() -> None:
    for table, name in _FLAGS:
        op.add_column(table, sa.Column(name, sa.Boolean(), server_default="f", nullable=False))
    op.execute("UPDATE commit_submissions SET from_work_tree = true WHERE thresholds IS NOT NULL")

    op.add_column("steps", sa.Column("interval", sa.ARRAY(sa.Double())))
    for name in _HASHES:
        op.add_column("steps", sa.Column(name, sa.Text()))
        known = f"coalesce(jobs.{name}, '')"
        op.execute(f"UPDATE steps SET {name} = {known} FROM jobs WHERE jobs.id = job_id")
        op.alter_column("steps", name, nullable=False)
    op.alter_column("steps", "job_id", nullable=True)
    _when_its_job_is_deleted("SET NULL")
    _show_steps(f"{_PUBLISHED} OR (steps.job_id IS NULL AND NOT steps.withheld)")

    names = ("scheme", "implementation", "target", *_HASHES)
    op.create_table(
        "accepted_findings",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column(
            "commit_id",
            sa.BigInteger(),
            sa.ForeignKey("commits.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        *(sa.Column(name, sa.Text(), nullable=False) for name in names),
        sa.Column("findings", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("accepted_by", sa.BigInteger(), sa.ForeignKey("users.id")),
        sa.Column("accepted_at", sa.DateTime(timezone=True)),
        sa.Column("reason", sa.Text()),
        sa.CheckConstraint("(accepted_by IS NULL) = (accepted_at IS NULL)", "accepted_by_someone"),
    )


def downgrade() -> None:
    op.drop_table("accepted_findings")
    _show_steps(_PUBLISHED)
    op.execute("DELETE FROM steps WHERE job_id IS NULL")
    _when_its_job_is_deleted("CASCADE")
    op.alter_column("steps", "job_id", nullable=False)
    for table, name in (*_FLAGS, *(("steps", name) for name in (*_HASHES, "interval"))):
        op.drop_column(table, name)


def _when_its_job_is_deleted(action: str) -> None:
    op.drop_constraint("steps_job_id_fk", "steps")
    op.create_foreign_key("steps_job_id_fk", "steps", "jobs", ["job_id"], ["id"], ondelete=action)


def _show_steps(public: str) -> None:
    views = {"grafana_public": f"projects.public AND ({public})", "grafana_private": "true"}
    for schema, shown in views.items():
        op.execute(f"""
            CREATE OR REPLACE VIEW {schema}.commit_steps WITH (security_barrier) AS
            SELECT projects.name AS project, branch, sha, subject, committed_at,
                   steps.scheme, steps.implementation, steps.target, operation::text, metric::text,
                   direction::text, before, after, percent, accepted_at IS NOT NULL AS accepted
              FROM steps
              JOIN commits ON commits.id = steps.commit_id
              JOIN projects ON projects.id = commits.project_id
              LEFT JOIN jobs ON jobs.id = steps.job_id
              LEFT JOIN submissions ON submissions.id = jobs.submission_id
             WHERE {shown}
        """)
