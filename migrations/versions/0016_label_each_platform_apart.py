"""Give each platform a label of its own in Grafana's views

The label left out the clock, the counter, the timing model and the memory map, so figures that
are never ranked together shared a line and a table.
"""

from alembic import op

revision = "0016"
down_revision = "0015"

_SHOWN_PROJECTS = {
    "grafana_public": "projects.public AND submissions.published_at IS NOT NULL",
    "grafana_private": "true",
}
_LABEL_BEFORE = """
    format('%s (%s, %s, epoch %s)', platforms.target, platforms.source, cpu, platforms.epoch)
"""
# Grafana escapes a double quote in a variable's value in a way that PostgreSQL does not read.
_LABEL = """
    format('%s (%s)', platforms.target, translate(concat_ws(', ',
           platforms.source, cpu, trim_scale(clock_hz / 1e6) || ' MHz', 'counter ' || counter,
           'timing model ' || timing_model, 'memory map ' || left(md5(memory_map), 6),
           'epoch ' || platforms.epoch), '"', chr(39)))
"""
_VIEWS = {
    "commit_figures": """
        SELECT DISTINCT ON (commits.id, jobs.scheme, jobs.implementation, platforms.id, operation)
               projects.name AS project, branch, sha, subject, committed_at,
               jobs.scheme, jobs.implementation, jobs.target, {label} AS platform,
               operation::text, median AS cycles, ratio_to_reference, stack_bytes,
               stack_bytes + heap_bytes + data_bytes + bss_bytes AS ram_bytes,
               text_bytes AS code_bytes
          FROM projects
          JOIN commits ON commits.project_id = projects.id
          JOIN commit_submissions link ON link.commit_id = commits.id
          JOIN submissions ON submissions.id = link.submission_id
          JOIN jobs ON jobs.submission_id = submissions.id AND NOT jobs.nightly
          JOIN results ON results.job_id = jobs.id
          JOIN platforms ON platforms.id = results.platform_id
          JOIN measurements ON measurements.job_id = jobs.id
         WHERE {shown}
         ORDER BY commits.id, jobs.scheme, jobs.implementation, platforms.id, operation,
                  jobs.id DESC
    """,
    "leaderboard": """
        SELECT entry_id, platforms.target, platforms.source::text, platforms.epoch,
               {label} AS platform, ranked.scheme, figures->>'kind' AS kind,
               concat_ws(' ', ranked.implementation, nullif(build, ''),
                         'by ' || author || coalesce('/' || project, '')) AS implementation,
               operation::text, median AS cycles, ratio_to_reference, stack_bytes,
               stack_bytes + heap_bytes + data_bytes + bss_bytes AS ram_bytes,
               text_bytes AS code_bytes, ranked.created_at AS measured_at
          FROM (SELECT * FROM standings WHERE obstacle IS NULL) ranked
          JOIN platforms ON platforms.id = ranked.platform_id
          JOIN results ON results.job_id = ranked.job_id
          JOIN measurements ON measurements.job_id = ranked.job_id
    """,
}


def upgrade() -> None:
    _label_platforms(_LABEL)


def downgrade() -> None:
    _label_platforms(_LABEL_BEFORE)


def _label_platforms(label: str) -> None:
    for schema, shown in _SHOWN_PROJECTS.items():
        for name, query in _VIEWS.items():
            view = f"CREATE OR REPLACE VIEW {schema}.{name} WITH (security_barrier) AS"
            op.execute(f"{view} {query.format(label=label, shown=shown)}")
