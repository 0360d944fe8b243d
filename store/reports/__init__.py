"""Reports as plain tables and charts, and all that builds one."""
