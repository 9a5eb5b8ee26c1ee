"""The code that lets a player in. A client never sends it: each end proves to the other that it knows the code.

The proof is SPAKE2, tied to the host's certificate. So a listener learns nothing, a go-between with a certificate of
its own fails, and a guess at the code costs one try at a host, which counts the tries.
"""

import hmac
import secrets
from typing import Literal

from spake2 import SPAKE2_A, SPAKE2_B

from game.online.framing import BadMessageError

_LETTERS = "ACDEFGHJKMNPQRTUVWXY34679"  # no letter or digit that looks like another
_LENGTH = 6

Side = Literal["client", "host"]


def new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


def tidy_code(code: str) -> str:
    """Case, spaces and hyphens do not count."""
    return "".join(code.replace("-", " ").split()).upper()


class Handshake:
    """One end of a proof of the code. Send `key_share`, and give the other end's key share to `meet`."""

    def __init__(self, side: Side, code: str, certificate_digest: bytes) -> None:
        kind = SPAKE2_A if side == "client" else SPAKE2_B
        self._exchange = kind(tidy_code(code).encode(errors="replace"), idA=b"evolap", idB=certificate_digest)
        self.key_share: bytes = self._exchange.start()
        self._key = b""

    def meet(self, key_share: bytes) -> None:
        try:
            self._key = self._exchange.finish(key_share)
        except Exception as error:  # spake2 refuses a bad share with any of several errors, and with assertions
            raise BadMessageError("a key share cannot be read") from error

    def proof_of(self, side: Side) -> bytes:
        return hmac.digest(self._key, side.encode(), "sha256")

    def is_proved_by(self, side: Side, proof: bytes) -> bool:
        return bool(self._key) and hmac.compare_digest(proof, self.proof_of(side))
