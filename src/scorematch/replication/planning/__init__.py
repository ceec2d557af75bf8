"""What the workflow decides before any job starts: the valid config, the jobs, and when each is stale."""
