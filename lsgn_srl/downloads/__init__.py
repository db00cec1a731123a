"""Pretrained encoders from elsewhere."""
