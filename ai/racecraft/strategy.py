"""Which of its three lines a rival drives: cautious, balanced or reckless.

Each consideration adds to an *urge* to take risks, or takes from it, and the total picks the line.
"""

from typing import NamedTuple

CAUTIOUS, BALANCED, RECKLESS, WET = range(4)
"""The numbers of a pilot's lines. A pilot that has a wet line takes it whenever the road is wet."""
LINES = WET + 1

THRESHOLD = 0.9
"""An urge above this picks the reckless line, and one below its negative the cautious line."""
STICKINESS = 0.25
"""The urge to stay on the present line, so that a rival does not switch at every choice."""

IN_REACH_S = 1.5  # a car ahead this close can be attacked
PRESSED_S = 0.8  # a car behind this close is attacking
SAFE_S = 3.0  # a gap that is not expected to close within a lap
TYRES_TO_FINISH_ON = 0.45
"""The wear that a rival means to have at the flag, at most."""
_OPENING_LAPS = 0.2  # the run to the first corner, where races are lost and not won

_URGE_PER_BOLDNESS = 0.6
_URGE_IN_LAST_PLACE = 0.4
_URGE_TO_ATTACK = 0.6
_URGE_TO_ATTACK_ON_LAST_LAP = 1.3
_DEFENCE_SHARE = 0.6  # of the urge to attack
_CALM_WHEN_ALONE = 1.4
_CALM_IN_OPENING = 0.8
_CALM_PER_EXCESS_WEAR = 8.0


class Situation(NamedTuple):
    behind_share: float  # 0 in the lead and 1 in last place
    ahead_s: float  # gap to the car ahead; infinite in the lead
    behind_s: float  # gap to the car behind; infinite in last place
    laps_done: float
    laps_left: float
    wear: float  # of the worst tyre


def choose_style(now: Situation, boldness: float, style: int) -> int:
    """`boldness`, from -1 to 1, is the rival's temperament, and `style` is what it has been driving."""
    urge = _URGE_PER_BOLDNESS * boldness + _urge_to_fight(now) + _URGE_IN_LAST_PLACE * now.behind_share
    if now.behind_s > SAFE_S and now.ahead_s > SAFE_S * max(now.laps_left, 1):
        urge -= _CALM_WHEN_ALONE
    if now.laps_done < _OPENING_LAPS:
        urge -= _CALM_IN_OPENING
    else:
        urge -= _calm_to_save_tyres(now)
    urge += STICKINESS * (style - BALANCED)
    if urge > THRESHOLD:
        return RECKLESS
    if urge < -THRESHOLD:
        return CAUTIOUS
    return BALANCED


def _urge_to_fight(now: Situation) -> float:
    urge = _URGE_TO_ATTACK_ON_LAST_LAP if now.laps_left < 1 else _URGE_TO_ATTACK
    if now.ahead_s < IN_REACH_S:
        return urge
    if now.behind_s < PRESSED_S:
        return _DEFENCE_SHARE * urge
    return 0.0


def _calm_to_save_tyres(now: Situation) -> float:
    """How much the urge falls when the tyres would not last to the flag. The effect fades over the last lap."""
    wear_at_flag = now.wear * (1 + now.laps_left / now.laps_done)
    return _CALM_PER_EXCESS_WEAR * max(wear_at_flag - TYRES_TO_FINISH_ON, 0) * min(now.laps_left, 1)
