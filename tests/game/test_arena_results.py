from functools import partial

import pytest

from game.screens.arena.results import ArenaResultsScreen
from game.storage.ledger import Ledger, RoundResult, amend_ledger
from tests.game.window import choose, open_arena, run, texts_on_show


@pytest.mark.parametrize(
    ("points", "remark"), [(700, "A new record"), (300, "200 short of your record"), (500, "Level with your record")]
)
def test_a_result_is_compared_with_the_record_from_before_the_round(game, points, remark):
    amend_ledger(partial(Ledger.add, result=RoundResult("hunters", 500, 1, 0, 20, "Road")))
    open_arena(game)
    choose(game, "Play")
    run(game, 3.2)
    game.screen.match.points = points
    game.screen.match.lives = 0
    run(game, 3, lambda: isinstance(game.screen, ArenaResultsScreen))
    assert remark in texts_on_show(game)
