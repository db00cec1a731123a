"""Raw text into words and sentences, for requests and for corpora that come as text."""
