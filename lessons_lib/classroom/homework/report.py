"""What a command tells the teacher, in a terminal or in a notebook."""


class Report(list[str]):
    """Lines, which print and display as plain text."""

    def __repr__(self) -> str:
        return "\n".join(self)
