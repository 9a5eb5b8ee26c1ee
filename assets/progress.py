"""How slow work, at any depth, says how far it has got and learns that it is no longer wanted."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Cancelled(BaseException):
    """Raised by `report` to end work that is no longer wanted. Like Ctrl-C, `except Exception` lets it pass."""


def report(text: str, share: float | None = None) -> None:
    """Name the step in hand, and the share of it that is done (0 to 1) if that is known.

    It may raise `Cancelled`, so call it where the work can be dropped. With nobody listening it does nothing.
    """
    if listener := _listener.get():
        listener(text, share)


def unreported() -> AbstractContextManager[None]:
    """For a step of some larger work, whose own reports would only flicker."""
    return listening(lambda _text, _share: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Pass this thread's reports to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
