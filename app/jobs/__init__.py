"""Long work: a row in the database for each job, and a queue that names the next one."""
