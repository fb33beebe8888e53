"""The checks that `make lint` runs."""
