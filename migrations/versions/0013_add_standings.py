"""Give each project its own entries, and say in one view which entries are ranked"""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_IDENTITY = ["platform_id", "scheme", "implementation", "owner_id", "build"]
_GRAFANA_SCHEMAS = ("grafana_public", "grafana_private")

# The first publisher is looked for only where someone else has uploaded the same sources.
_STANDINGS = """
    WITH credited AS (
        SELECT entries.id AS entry_id, platform_id, platforms.target, epoch, entries.scheme, build,
               newest.source_hash, newest.job_id, newest.created_at, newest.figures,
               holder.owner_id IS DISTINCT FROM entries.owner_id AS is_copy,
               holder.implementation, holder.owner_id, holder.project_id
          FROM entries
          JOIN platforms ON platforms.id = platform_id
         CROSS JOIN LATERAL (
               SELECT * FROM entry_results WHERE entry_id = entries.id AND listed
                ORDER BY submission_id DESC, job_id DESC LIMIT 1) newest
          JOIN sources ON sources.hash = newest.source_hash
          LEFT JOIN LATERAL (
               SELECT jobs.implementation, submissions.owner_id, commits.project_id
                 FROM jobs
                 JOIN submissions ON submissions.id = jobs.submission_id
                 LEFT JOIN commit_submissions link ON link.submission_id = submissions.id
                 LEFT JOIN commits ON commits.id = link.commit_id
                WHERE jobs.source_hash = sources.hash AND published_at IS NOT NULL
                  AND bundled_as IS NULL
                  AND EXISTS (SELECT FROM source_uploads
                               WHERE source_hash = sources.hash AND user_id <> entries.owner_id)
                ORDER BY first_published_at, jobs.id LIMIT 1) first
            ON first.owner_id <> entries.owner_id
         CROSS JOIN LATERAL (
               SELECT coalesce(CASE WHEN entries.owner_id IS NOT NULL THEN bundled_as END,
                               first.implementation, entries.implementation) AS implementation,
                      CASE WHEN bundled_as IS NULL
                           THEN coalesce(first.owner_id, entries.owner_id) END AS owner_id,
                      CASE WHEN first.owner_id IS NOT NULL THEN first.project_id
                           WHEN bundled_as IS NULL THEN entries.project_id END AS project_id) holder
    )
    SELECT entry_id, platform_id, target, epoch, scheme, build, source_hash, job_id,
           credited.created_at, figures, is_copy, implementation, users.name AS author,
           CASE WHEN projects.public THEN projects.name
                ELSE 'private project ' || projects.id END AS project,
           CASE WHEN EXISTS (SELECT FROM disqualified_sources WHERE hash = source_hash)
                THEN 'stored-answers'
                WHEN figures IS NULL THEN 'failed'
                WHEN row_number() OVER same_sources > 1 THEN 'duplicate'
                WHEN is_copy AND EXISTS (
                     SELECT FROM entries own
                      WHERE (own.platform_id, own.scheme, own.implementation, own.build)
                          = (credited.platform_id, credited.scheme, credited.implementation,
                             credited.build)
                        AND own.owner_id IS NOT DISTINCT FROM credited.owner_id
                        AND own.project_id IS NOT DISTINCT FROM credited.project_id
                        AND EXISTS (SELECT FROM entry_results WHERE entry_id = own.id AND listed))
                THEN 'duplicate' END AS obstacle
      FROM credited
      LEFT JOIN users ON users.id = credited.owner_id
      LEFT JOIN projects ON projects.id = credited.project_id
    WINDOW same_sources AS (PARTITION BY platform_id, target, epoch, scheme, build, source_hash
                                ORDER BY is_copy, entry_id)
"""

_LEADERBOARD = """
    SELECT entry_id, platforms.target, platforms.source::text, platforms.epoch,
           format('%s (%s, %s, epoch %s)', platforms.target, platforms.source, cpu, platforms.epoch)
               AS platform,
           ranked.scheme, figures->>'kind' AS kind,
           concat_ws(' ', ranked.implementation, nullif(build, ''),
                     'by ' || author || coalesce('/' || project, '')) AS implementation,
           operation::text, median AS cycles, ratio_to_reference, stack_bytes,
           stack_bytes + heap_bytes + data_bytes + bss_bytes AS ram_bytes,
           text_bytes AS code_bytes, ranked.created_at AS measured_at
      FROM ({ranked}) ranked
      JOIN platforms ON platforms.id = ranked.platform_id
      JOIN results ON results.job_id = ranked.job_id
      JOIN measurements ON measurements.job_id = ranked.job_id
"""
_RANKED_BEFORE = """
    SELECT newest.*, platform_id, scheme, implementation, build, name AS author, null AS project
      FROM entries
      LEFT JOIN users ON users.id = owner_id
      JOIN LATERAL (SELECT entry_id, job_id, figures, created_at FROM entry_results
                     WHERE entry_id = entries.id AND listed
                     ORDER BY submission_id DESC, job_id DESC LIMIT 1) newest
        ON figures IS NOT NULL
"""


def upgrade() -> None:
    _add_what_is_known_of_sources()
    _add_first_publication()
    _split_entries_by_project()
    op.add_column("jobs", sa.Column("repeat_of", sa.BigInteger(), _cascading("jobs.id")))
    op.create_index("jobs_repeats", "jobs", ["repeat_of"], postgresql_where="repeat_of IS NOT NULL")
    op.add_column("results", sa.Column("yardstick", sa.BigInteger()))
    op.create_index(
        "results_yardsticks",
        "results",
        ["platform_id", "job_id"],
        postgresql_where="yardstick IS NOT NULL",
    )
    op.execute(f"CREATE VIEW standings AS {_STANDINGS}")
    _show_grafana("SELECT * FROM standings WHERE obstacle IS NULL")


def downgrade() -> None:
    _show_grafana(_RANKED_BEFORE)
    op.execute("DROP VIEW standings")
    op.execute("DROP FUNCTION keep_first_publication CASCADE")
    op.execute(f"""
        UPDATE entry_results SET entry_id = first
          FROM (SELECT id, min(id) OVER (PARTITION BY {", ".join(_IDENTITY)}) AS first
                  FROM entries) alike
         WHERE alike.id = entry_id AND first <> entry_id
    """)
    op.execute("DELETE FROM entries WHERE id NOT IN (SELECT entry_id FROM entry_results)")
    op.drop_table("disqualified_sources")
    for table, column in (
        ("results", "yardstick"),
        ("jobs", "repeat_of"),
        ("entries", "project_id"),
        ("submissions", "first_published_at"),
        ("entry_results", "source_hash"),
        ("sources", "bundled_as"),
    ):
        op.drop_column(table, column)
    _index_entries(_IDENTITY)


def _add_what_is_known_of_sources() -> None:
    op.add_column("entry_results", sa.Column("source_hash", sa.Text()))
    op.execute(
        "UPDATE entry_results SET source_hash = jobs.source_hash FROM jobs WHERE id = job_id"
    )
    op.alter_column("entry_results", "source_hash", nullable=False)
    op.add_column("sources", sa.Column("bundled_as", sa.Text()))
    op.execute("""
        UPDATE sources SET bundled_as = implementation
          FROM entry_results JOIN entries ON entries.id = entry_id
         WHERE source_hash = hash AND owner_id IS NULL
    """)
    op.create_table("disqualified_sources", sa.Column("hash", sa.Text(), primary_key=True))
    op.execute("""
        INSERT INTO disqualified_sources
        SELECT DISTINCT result->>'source_hash'
          FROM results, LATERAL (VALUES (document), (document #> '{comparison,base}')) one (result)
         WHERE result->'findings' @> '[{"kind": "stored-answers"}]'
    """)


def _add_first_publication() -> None:
    op.add_column("submissions", sa.Column("first_published_at", sa.DateTime(timezone=True)))
    op.execute("UPDATE submissions SET first_published_at = published_at")
    op.execute("""
        CREATE FUNCTION keep_first_publication() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            NEW.first_published_at = least(NEW.first_published_at, NEW.published_at);
            RETURN NEW;
        END $$
    """)
    op.execute("""
        CREATE TRIGGER keep_first_publication BEFORE INSERT OR UPDATE OF published_at
        ON submissions FOR EACH ROW EXECUTE FUNCTION keep_first_publication()
    """)


def _split_entries_by_project() -> None:
    """An entry keeps its id for the results that it had first."""
    op.drop_index("entries_identity")
    op.add_column("entries", sa.Column("project_id", sa.BigInteger(), _cascading("projects.id")))
    _index_entries([*_IDENTITY, "project_id"])
    columns = ", ".join(_IDENTITY)
    op.execute(f"""
        CREATE TEMPORARY TABLE filed AS
        SELECT job_id, entry_id, {columns}, commits.project_id, queued_in_epoch
          FROM entry_results
          JOIN entries ON entries.id = entry_id AND owner_id IS NOT NULL
          LEFT JOIN commit_submissions USING (submission_id)
          LEFT JOIN commits ON commits.id = commit_id
    """)
    op.execute("""
        UPDATE entries SET project_id = first.project_id
          FROM (SELECT DISTINCT ON (entry_id) * FROM filed ORDER BY entry_id, job_id) first
         WHERE entries.id = entry_id
    """)
    op.execute(f"""
        INSERT INTO entries ({columns}, project_id, queued_in_epoch)
        SELECT DISTINCT {columns}, project_id, queued_in_epoch FROM filed ON CONFLICT DO NOTHING
    """)
    op.execute(f"""
        UPDATE entry_results SET entry_id = entries.id
          FROM filed JOIN entries USING ({columns})
         WHERE filed.job_id = entry_results.job_id AND entries.id <> filed.entry_id
           AND entries.project_id IS NOT DISTINCT FROM filed.project_id
    """)
    op.execute("""
        UPDATE night_cells SET implementation = night_cells.implementation || '/' ||
               CASE WHEN public THEN projects.name ELSE 'private project ' || projects.id END
          FROM jobs
          JOIN commit_submissions USING (submission_id)
          JOIN commits ON commits.id = commit_id
          JOIN projects ON projects.id = project_id
          JOIN users ON users.id = projects.owner_id
         WHERE jobs.id = job_id
           AND night_cells.implementation = jobs.implementation || ' by ' || users.name
    """)
    op.execute("DROP TABLE filed")


def _index_entries(columns: list[str]) -> None:
    op.create_index(
        "entries_identity", "entries", columns, unique=True, postgresql_nulls_not_distinct=True
    )


def _cascading(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")


def _show_grafana(ranked: str) -> None:
    for schema in _GRAFANA_SCHEMAS:
        view = f"CREATE OR REPLACE VIEW {schema}.leaderboard WITH (security_barrier) AS"
        op.execute(f"{view} {_LEADERBOARD.format(ranked=ranked)}")
