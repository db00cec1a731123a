"""PropBank's English rolesets, and every English word list."""
