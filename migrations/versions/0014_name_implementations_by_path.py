"""Keep each implementation's path in its project, and join those that clones' names had split

No path was stored so far. Two names are taken for one implementation if some commit has the same
sources under both, no commit has different sources under them, and no submission has both.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_JOBS = """
    SELECT jobs.id, jobs.submission_id, project_id, projects.name AS project, sha, scheme,
           implementation, source_hash
      FROM jobs
      JOIN commit_submissions USING (submission_id)
      JOIN commits ON commits.id = commit_id
      JOIN projects ON projects.id = project_id
"""
_OWN = f"(SELECT id FROM ({_JOBS}) own WHERE (project_id, scheme) = (:project, :scheme))"
_NEW = "to_jsonb(CAST(:new AS text))"
_OLD_ENTRY = "old.project_id = :project AND old.scheme = :scheme AND old.implementation = :old"
_RENAMING = (
    f"""UPDATE night_cells
           SET implementation = :new || substr(night_cells.implementation, length(:old) + 1)
          FROM jobs WHERE id = job_id AND id IN {_OWN} AND jobs.implementation = :old""",
    f"""UPDATE jobs SET implementation = :new,
                        spec = jsonb_set(spec, '{{implementation,name}}', {_NEW})
         WHERE id IN {_OWN} AND implementation = :old""",
    f"""UPDATE jobs SET spec = jsonb_set(spec, '{{baseline,implementation,name}}', {_NEW})
         WHERE id IN {_OWN} AND spec #>> '{{baseline,implementation,name}}' = :old""",
    f"""UPDATE results SET implementation = :new,
                           document = jsonb_set(document, '{{implementation}}', {_NEW})
         WHERE job_id IN {_OWN} AND implementation = :old""",
    f"""UPDATE results
           SET document = jsonb_set(document, '{{comparison,base,implementation}}', {_NEW})
         WHERE job_id IN {_OWN} AND document #>> '{{comparison,base,implementation}}' = :old""",
    """UPDATE steps SET implementation = :new FROM commits
        WHERE commits.id = commit_id AND project_id = :project
          AND scheme = :scheme AND implementation = :old""",
    f"""INSERT INTO entries
               (platform_id, scheme, implementation, owner_id, build, project_id, queued_in_epoch)
        SELECT platform_id, scheme, :new, owner_id, build, project_id, queued_in_epoch
          FROM entries old WHERE {_OLD_ENTRY} ON CONFLICT DO NOTHING""",
    f"""UPDATE entry_results
           SET entry_id = new.id, figures = jsonb_set(figures, '{{implementation}}', {_NEW})
          FROM entries old JOIN entries new USING (platform_id, scheme, owner_id, build, project_id)
         WHERE old.id = entry_id AND {_OLD_ENTRY} AND new.implementation = :new""",
    f"DELETE FROM entries old WHERE {_OLD_ENTRY}",
    # Under the other name, a regression that had been accepted was recorded once more.
    """UPDATE steps SET accepted_by = same.accepted_by, accepted_at = same.accepted_at,
                        reason = same.reason
         FROM steps same JOIN commits theirs ON theirs.id = same.commit_id, commits
        WHERE commits.id = steps.commit_id
          AND commits.project_id = :project AND theirs.project_id = :project
          AND (steps.scheme, steps.implementation) = (:scheme, :new)
          AND (same.scheme, same.implementation) = (:scheme, :new)
          AND (same.target, same.operation, same.metric, same.before, same.after)
              IS NOT DISTINCT FROM
              (steps.target, steps.operation, steps.metric, steps.before, steps.after)
          AND steps.accepted_at IS NULL AND same.accepted_at IS NOT NULL""",
)


class _Seen:
    """Where one name occurs."""

    def __init__(self) -> None:
        self.submissions: set[int] = set()
        self.hashes: dict[str, set[str]] = defaultdict(set)

    def likeness(self, other: "_Seen") -> list[bool]:
        """For each commit that has both names, whether they can be one."""
        apart = self.submissions.isdisjoint(other.submissions)
        commits = self.hashes.keys() & other.hashes.keys()
        return [apart and bool(self.hashes[sha] & other.hashes[sha]) for sha in commits]


def upgrade() -> None:
    project = sa.ForeignKey("projects.id", ondelete="CASCADE")
    op.create_table(
        "project_implementations",
        sa.Column("project_id", sa.BigInteger(), project, primary_key=True),
        sa.Column("scheme", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("name_is_stated", sa.Boolean(), nullable=False),
    )
    connection = op.get_bind()
    jobs = connection.execute(sa.text(f"{_JOBS} ORDER BY project_id, scheme, jobs.id")).all()
    for (project_id, name, scheme), group in groupby(
        jobs, lambda job: (job.project_id, job.project, job.scheme)
    ):
        seen: dict[str, _Seen] = defaultdict(_Seen)
        for job in group:
            seen[job.implementation].submissions.add(job.submission_id)
            seen[job.implementation].hashes[job.sha].add(job.source_hash)
        for names in _namesakes(seen):
            new = name if name in names else names[0]
            for old in (one for one in names if one != new):
                values = {"project": project_id, "scheme": scheme, "old": old, "new": new}
                for statement in _RENAMING:
                    connection.execute(sa.text(statement), values)


def downgrade() -> None:
    op.drop_table("project_implementations")


def _namesakes(seen: dict[str, _Seen]) -> Iterator[list[str]]:
    """The names of each implementation, the oldest first."""
    left = list(seen)
    while left:
        names = [left.pop(0)]
        while found := next((one for one in left if _is_one_of(seen, one, names)), None):
            names.append(found)
            left.remove(found)
        yield names


def _is_one_of(seen: dict[str, _Seen], name: str, names: list[str]) -> bool:
    signs = [sign for other in names for sign in seen[name].likeness(seen[other])]
    return bool(signs) and all(signs)
