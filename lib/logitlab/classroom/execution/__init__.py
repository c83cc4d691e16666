"""Running a student's cells, confined and under limits, and fetching the answers."""
