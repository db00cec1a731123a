"""What `lsgn_srl` exports. It chooses a backend, and imports the plugin only for torch."""
