"""Which of its three lines a rival drives: cautious, balanced or reckless."""

from typing import NamedTuple

CAUTIOUS, BALANCED, RECKLESS = range(3)

IN_REACH_S, PRESSED_S, SAFE_S = 1.5, 0.8, 3.0
TYRES_TO_FINISH_ON = 0.45
"""The wear that a rival means to have at the flag, at most."""
THRESHOLD, STICKINESS = 0.9, 0.25


class Situation(NamedTuple):
    behind_share: float  # 0 in the lead and 1 in last place
    ahead_s: float  # gap to the next car up; infinite in the lead
    behind_s: float
    laps_done: float
    laps_left: float
    wear: float  # of the worst tyre


def choose_style(now: Situation, boldness: float, style: int) -> int:
    """`boldness`, from -1 to 1, is the rival's temperament, and `style` is what it has been driving."""
    fighting = max(now.ahead_s < IN_REACH_S, 0.6 * (now.behind_s < PRESSED_S))
    urge = 0.6 * boldness + fighting * (1.3 if now.laps_left < 1 else 0.6) + 0.4 * now.behind_share
    if now.behind_s > SAFE_S and now.ahead_s > SAFE_S * max(now.laps_left, 1):
        urge -= 1.4  # nothing to gain and nobody near
    if now.laps_done < 0.2:
        urge -= 0.8  # races are lost in the first corner, not won
    else:
        at_the_flag = now.wear * (1 + now.laps_left / now.laps_done)
        urge -= 8 * max(at_the_flag - TYRES_TO_FINISH_ON, 0) * min(now.laps_left, 1)
    urge += STICKINESS * (style - BALANCED)
    return RECKLESS if urge > THRESHOLD else CAUTIOUS if urge < -THRESHOLD else BALANCED
