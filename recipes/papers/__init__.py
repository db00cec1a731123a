"""The tables and figures of He et al. 2017 and He et al. 2018, each by one command."""
