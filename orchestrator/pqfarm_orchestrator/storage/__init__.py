"""PostgreSQL: the tables, connections, migrations and backups."""
