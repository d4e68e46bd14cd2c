"""What a part of a page needs beside its HTML."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Extras:
    styles: tuple[str, ...] = ()  # CSS
    data: tuple[tuple[str, object], ...] = ()  # (id, value): a <script type="application/json">
    scripts: tuple[str, ...] = ()  # modules, each allowed by its hash, run in this order
    policy: tuple[str, ...] = ()  # more for the content security policy, as "worker-src data:"
    licences: tuple[tuple[str, str], ...] = ()  # (name, text) of all that the rest embeds
