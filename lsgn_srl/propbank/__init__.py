"""PropBank's English rolesets: which words evoke them, and what their roles mean."""
