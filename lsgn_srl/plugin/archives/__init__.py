"""Opening, combining and fine-tuning trained archives."""
