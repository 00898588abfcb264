"""Leave the stack and heap null where they were not measured

That is code in a process of its own, which is also the only code that passes without a size.
"""

from alembic import op

revision = "0011"
down_revision = "0010"

_COLUMNS = ("stack_bytes", "heap_bytes")


def upgrade() -> None:
    for column in _COLUMNS:
        op.alter_column("measurements", column, nullable=True)
    _set_unmeasured("null")


def downgrade() -> None:
    _set_unmeasured("0")
    for column in _COLUMNS:
        op.alter_column("measurements", column, nullable=False)


def _set_unmeasured(value: str) -> None:
    op.execute(f"""
        UPDATE measurements SET stack_bytes = {value}, heap_bytes = {value}
          FROM results
         WHERE results.job_id = measurements.job_id
           AND text_bytes IS NULL AND coalesce(stack_bytes, 0) = 0
    """)
    # A gated result holds the whole of its base.
    operations = "'{comparison,base,operations}'"
    op.execute(f"""
        UPDATE results SET document = jsonb_set(document, {operations}, (
                   SELECT jsonb_object_agg(key, value || jsonb_build_object(
                              'stack_bytes', {value}, 'heap_bytes', {value}))
                     FROM jsonb_each(document #> {operations})))
         WHERE document #> '{{comparison,base,size}}' = 'null'
           AND document #> {operations} <> '{{}}'
    """)
