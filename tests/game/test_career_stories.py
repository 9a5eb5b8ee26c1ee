"""The career's news and family tree, over seasons whose results are drawn by lot."""

import re
from random import Random
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks.career_sentences import Reader
from game.career.cups import CUPS
from game.career.evolution import evolved
from game.career.family import inherited, people_of
from game.career.names import NAMES
from game.career.seasons import new_career, new_season, with_season
from game.career.state import RIVALS
from game.career.weekend import grid
from game.liveries import scheme_of
from game.race.field.roster import ROSTER
from game.screens.career.family import FamilyTree
from game.screens.career.stories import Topic, stories_of
from game.widgets.control import LEFT
from tests.game.careers import ROBIN, finished

WINNERS = ("pole", "Robin", "Robin", "second", "child", "Darwin")
"""In turn: a plain win, a win from the back, a streak, its end, and a debut."""


@pytest.fixture
def rounds(small_cups):
    """For each round of a season: its reader and its stories."""
    CUPS[0] = CUPS[0]._replace(rounds=("foothills",) * len(WINNERS))
    career = new_season(new_career(ROBIN, "Darwin", seed=3), CUPS[0])
    rng = Random(1)
    told = []
    for winner in WINNERS:
        started = [slot.entrant.name for slot in grid(career)]
        roles = {"pole": started[0], "second": started[1], "child": career.news and career.news.births[0].name}
        raced = finished(career, [roles.get(winner, winner), *rng.sample(started, len(started))])
        career = evolved(raced, None)
        told.append((Reader(raced, career, started), stories_of(career, career.news)))
    assert len(people_of(career)) == RIVALS + career.births, "everyone is remembered, under a name of its own"
    return told


def test_there_are_many_kinds_of_story_and_a_false_word_in_any_is_noticed(rounds):
    stories = [story for _, stories in rounds for story in stories]
    assert {story.topic for story in stories} == set(get_args(Topic)) - {"Your line"}  # nobody drove a lap
    assert {"You won from 12th on the grid", "You made it 2 wins in a row"} <= {story.headline for story in stories}
    for reader, stories in rounds:
        for story in stories:
            assert reader.untrue_sentences(story) == []
            assert reader.untrue_sentences(story._replace(headline="Nobody saw it coming"))
            for field in ("headline", "detail"):
                text = getattr(story, field)
                for digit in re.finditer(r"\d", text):
                    lie = f"{text[: digit.start()]}{(int(digit[0]) + 1) % 10}{text[digit.end() :]}"
                    assert reader.untrue_sentences(story._replace(**{field: lie})), lie


def test_a_player_who_gave_up_is_not_said_to_have_finished(small_cups):
    career = new_season(new_career(ROBIN, "Darwin", seed=3), CUPS[0])
    *others, player = finished(career, []).current.results[0]
    raced = with_season(finished(career, []), results=((*others, replace(player, retired=True)),))
    after = evolved(raced, None)
    stories = stories_of(after, after.news)
    reader = Reader(raced, after, [slot.entrant.name for slot in grid(career)])
    assert sum("did not finish" in story.detail for story in stories) == 2
    assert not any(map(reader.untrue_sentences, stories))


@given(st.lists(st.permutations(range(RIVALS)), max_size=len(NAMES) // 2))
def test_the_family_tree_has_everyone_in_a_livery_of_their_own_and_joins_each_child_to_both_parents(rounds):
    career = new_career(ROBIN, "Darwin", 0)
    born = {rival.name: 0 for rival in career.rivals}
    for number, order in enumerate(rounds, 1):
        for dropped, first, second in (order[:3], order[3:6]):
            rivals = list(career.rivals)
            retired = *career.retired, rivals[dropped].without_lines()
            name, parents = NAMES[career.births], (rivals[first].name, rivals[second].name)
            rivals[dropped] = replace(rivals[first], name=name, seat=rivals[dropped].seat, parents=parents)
            career = replace(career, rivals=tuple(rivals), retired=retired, births=career.births + 1)
            born[name] = number
            assert set(inherited(career, rivals[dropped]).values()) == {parents[0]}

    tree = FamilyTree(career)
    assert {branch.person.name: branch.born for branch in tree.branches} == born
    assert len({scheme_of(branch.person.livery) for branch in tree.branches}) == len(born)
    for branch in tree.branches:
        assert {parent.person.name for parent in tree.parents_of(branch)} == set(branch.person.parents)
        assert scheme_of(branch.person.livery).colour == scheme_of(ROSTER[branch.person.seat].livery).colour
    for number in reversed(range(len(rounds))):
        assert tree.nudge(LEFT) and tree.picked.born == number and tree.picked in tree.shown()
