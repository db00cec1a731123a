"""spaCy, HTTP and Ray, each a thin shell on `labelling`."""
