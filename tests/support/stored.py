def in_database(workspace, statement, *values):
    """Behind the product's back, on either store."""
    with workspace.process_state.database.connection() as connection:
        marked = statement.replace("?", "%s") if workspace.process_state.database.is_postgres else statement
        found = connection.exec_driver_sql(marked, values)
        return found.fetchall() if found.returns_rows else []
