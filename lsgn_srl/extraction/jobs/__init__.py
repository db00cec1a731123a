"""Large jobs, as folders of parts."""
