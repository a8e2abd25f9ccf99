"""Seeded sources for the benchmark. Each function returns file names with their text."""
