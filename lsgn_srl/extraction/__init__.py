"""From users' files to rows, and questions about those. It never imports the plugin."""
