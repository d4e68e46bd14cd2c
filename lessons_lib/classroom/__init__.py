"""The `hyperplane-lessons` command: open, copy and export the lessons."""
