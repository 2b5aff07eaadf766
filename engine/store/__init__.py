"""SQLite, through SQLModel. Nothing in the schema is missing from PostgreSQL."""
