"""Probabilities as people read them."""


def percent(p: float) -> str:
    """To two significant digits, in six characters at most: 47%, 3.2%, 0.041%, and below that 4.1e-5."""
    if p >= 0.0995:
        return f"{p:.0%}"
    if p >= 0.0000995:
        return f"{100 * p:#.2g}%"
    return scientific(p) if p else "0%"


def scientific(p: float) -> str:
    return f"{p:.1e}".replace("e-0", "e-") if p >= 1e-9 else f"{p:.0e}"


def chance(p: float) -> str:
    """As `percent`, but telling 99.6% from 100%."""
    return f"{p:.1%}" if p >= 0.01 else percent(p)
