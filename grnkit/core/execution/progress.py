"""What a run tells whoever is watching."""


class Progress:
    """Hears nothing. Subclass it to show progress; calls come from the thread that started the run."""

    def start(self, label: str, total: int, restored: int) -> None:
        """A step over ``total`` targets begins, ``restored`` of them taken from checkpoints."""

    def advance(self, targets: int) -> None:
        """This many more targets are done."""

    def restore(self, targets: int) -> None:
        """This many more targets needed no work, since their results were saved."""
        self.advance(targets)

    def finish(self) -> None:
        """The step is over, whether it succeeded or not."""


class PartOfStep(Progress):
    """Count each step as a part of one that has started already."""

    def __init__(self, whole: Progress) -> None:
        self._whole = whole

    def start(self, label: str, total: int, restored: int) -> None:
        if restored:
            self._whole.restore(restored)

    def advance(self, targets: int) -> None:
        self._whole.advance(targets)

    def restore(self, targets: int) -> None:
        self._whole.restore(targets)
