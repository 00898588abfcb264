"""Alembic runs this with the connection that `storage.migrate.alembic_config` opened."""

from alembic import context

from pqfarm_orchestrator.storage.tables.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    compare_server_default=True,
)
with context.begin_transaction():
    context.run_migrations()
