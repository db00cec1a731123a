"""The ``lsgn-srl`` command."""
