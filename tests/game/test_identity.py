"""The player's name, number and colours."""

from hypothesis import given
from hypothesis import strategies as st

from game.liveries import LAST_LIVERY, LIVERIES, PAINTS, PLAYER_PATTERNS, TRIMS, scheme_of
from game.storage.identity import DEFAULT_IDENTITY, NUMBERS, Identity


@given(*map(st.sampled_from, (list(PAINTS), list(TRIMS), PLAYER_PATTERNS, NUMBERS)))
def test_a_players_colours_survive_as_one_number(paint, trim, pattern, number):
    identity = Identity(paint=paint, trim=trim, pattern=pattern, number=number)
    assert scheme_of(identity.livery)[1:] == (PAINTS[paint], TRIMS[trim], pattern, number)
    assert identity.mates_livery <= LAST_LIVERY
    assert scheme_of(identity.mates_livery).number in set(NUMBERS) - {number}


def test_a_player_who_has_not_chosen_has_the_yellow_car():
    assert scheme_of(DEFAULT_IDENTITY.livery)[1:] == LIVERIES[0][1:]
