"""Renderers, which paint what `layout` has worked out: in a browser, or into a file."""
