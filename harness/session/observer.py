"""How a workflow tells its caller what is happening."""


class Observer:
    """Hears nothing. Override what you need; calls come from other threads."""

    def progress(self, done: float, total: float, label: str) -> None:
        """So much of the work is done, and `label` is under way."""

    def notice(self, text: str) -> None:
        """Something slow has begun, such as a compilation."""

    def warning(self, text: str) -> None:
        """A doubt, with its remedy. It is also kept in the returned record."""
