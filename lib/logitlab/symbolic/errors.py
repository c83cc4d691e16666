"""How a derivation fails."""


class DerivationError(ValueError):
    """A derivation is malformed, or one of its steps is false or could not be decided."""

    def _render_traceback_(self) -> list[str]:
        # IPython prints this in place of the frames, which would show only the checker's insides.
        return [f"DerivationError: {self}"]


class Unmet(DerivationError):
    """A result was cited where something that it needs could not be shown."""

    def __init__(self, need: str) -> None:
        super().__init__(f"it needs {need}, which could not be shown from the hypotheses")
        self.need = need


class NoWitness(DerivationError):
    """No numbers were found that meet the hypotheses, which may contradict one another."""


class Undecided(Exception):
    """The prover met something that it has no sound rule for. Another rule may still serve."""


class Exhausted(Exception):
    """The effort that was allowed has been spent."""
