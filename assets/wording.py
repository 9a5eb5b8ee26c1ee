"""Counts and differences in words. A difference that is too small for its decimals never reads as "0.0"."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """As in "1 lap" or "1,200 laps". `plural` is for a noun that does not just take an s."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def amount(value: float, places: int, unit: str) -> str:
    """The size of a change, as in "0.3 mph" or "less than 0.1 mph". `unit` brings its own space, if it takes one."""
    if round(value, places):
        return f"{abs(value):.{places}f}{unit}"
    return f"less than {10**-places:.{places}f}{unit}"


def quicker_by(gain_s: float) -> str:
    """As in "0.25 s quicker", "1.10 s slower" or "no quicker". Each can be followed by "than"."""
    return _compared(gain_s, 2, " s")


def quicker_than(lap_s: float, other_s: float) -> str:
    """As in "6.4% quicker", "6.4% slower" or "no quicker". Each can be followed by "than"."""
    return _compared(100 * (1 - lap_s / other_s), 1, "%")


def _compared(gain: float, places: int, unit: str) -> str:
    if not round(gain, places):
        return "no quicker"
    return f"{amount(gain, places, unit)} {'quicker' if gain > 0 else 'slower'}"
