import lsgn_srl  # noqa: F401  (It turns telemetry off before any library is imported.)
