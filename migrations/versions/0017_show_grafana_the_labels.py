"""Show Grafana each ranked entry's constant-time label and constructors"""

from alembic import op

revision = "0017"
down_revision = "0016"

_GRAFANA_SCHEMAS = ("grafana_public", "grafana_private")
_ENTRY_NOTES = """
    SELECT entry_id,
           coalesce(figures #>> '{labels,constant-time}', 'not-checked') AS constant_time,
           coalesce((figures->>'constructor_cycles')::bigint, 0) AS constructor_cycles
      FROM standings WHERE obstacle IS NULL
"""


def upgrade() -> None:
    for schema in _GRAFANA_SCHEMAS:
        op.execute(f"CREATE VIEW {schema}.entry_notes WITH (security_barrier) AS {_ENTRY_NOTES}")


def downgrade() -> None:
    for schema in _GRAFANA_SCHEMAS:
        op.execute(f"DROP VIEW {schema}.entry_notes")
