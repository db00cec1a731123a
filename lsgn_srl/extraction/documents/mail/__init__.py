"""E-mail: each message once, with what it forwards and attaches as documents of their own."""
