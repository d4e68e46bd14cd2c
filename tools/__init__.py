"""The contributors' tools, and what `start.py` does."""
