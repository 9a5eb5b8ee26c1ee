"""Who descends from whom in a career's paddock, and what each has inherited."""

from typing import Literal, NamedTuple

from game.career.state import DROPPED, RIVALS, Career, Person
from game.race.field.roster import ROSTER

Trait = Literal["strength", "weakness", "temperament"]


class Branch(NamedTuple):
    """One person's place in the family tree. Rounds count through the whole career, from 1."""

    person: Person
    born: int  # the round after which it was born; for a seat's first holder, the round before the record begins
    retired: int | None  # after this round


def people_of(career: Career) -> dict[str, Person]:
    """Everyone who has raced as a rival, by name. A career from before format 3 kept no retired children."""
    founders = [Person(name=ROSTER[seat].call_sign, seat=seat, nature=seat) for seat in range(RIVALS)]
    return {person.name: person for person in (*founders, *career.retired, *career.rivals)}


def children_of(career: Career, name: str) -> list[str]:
    return [person.name for person in people_of(career).values() if name in person.parents]


def inherited(career: Career, person: Person) -> dict[Trait, str]:
    """Each trait that a person shares with a parent, and that parent's name. The first parent comes first."""
    people = people_of(career)
    sources: dict[Trait, str] = {}
    for parent in (people[name] for name in person.parents if name in people):
        shared: dict[Trait, bool] = {
            "strength": parent.traits.strength == person.traits.strength,
            "weakness": parent.traits.weakness == person.traits.weakness,
            "temperament": parent.temperament.name == person.temperament.name,
        }
        sources = {trait: parent.name for trait, is_shared in shared.items() if is_shared} | sources
    return sources


def family_tree(career: Career) -> list[Branch]:
    """Every rival on record, each after the rival whose seat it took.

    The record of a career from before format 3 begins at the round where the career was upgraded.
    """
    unrecorded_rounds = max(career.births - len(career.retired), 0) // DROPPED
    free_since = dict.fromkeys(range(RIVALS), unrecorded_rounds)
    branches = []
    for earlier, person in enumerate(career.retired):
        retired = unrecorded_rounds + earlier // DROPPED + 1
        branches.append(Branch(person, free_since[person.seat], retired))
        free_since[person.seat] = retired
    return branches + [Branch(rival.without_lines(), free_since[rival.seat], None) for rival in career.rivals]
