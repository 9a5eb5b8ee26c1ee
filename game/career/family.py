"""Who descends from whom in a career's paddock, and what each has inherited."""

from typing import Literal, NamedTuple

from game.career.state import RIVALS, Career, Person
from game.race.field.roster import ROSTER

Trait = Literal["strength", "weakness", "temperament"]


class Branch(NamedTuple):
    """One person's place in the family tree."""

    person: Person
    column: int  # 0 for the head of a family
    row: int  # a first child shares its parent's
    elder: str  # the nearest ancestor by first parents that the tree shows; empty for the head of a family


def people_of(career: Career) -> dict[str, Person]:
    """By name: everyone who has raced as a rival. A career from before format 3 has forgotten its retired children."""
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


def family_tree(career: Career, columns: int) -> list[Branch]:
    """Today's rivals and their ancestors by first parent, in no more rows than there are rivals.

    While a family is deeper than `columns`, its earliest retired members are left out.
    """
    people = people_of(career)
    racing = {rival.name for rival in career.rivals}
    lineages = [_lineage(people, rival.name) for rival in career.rivals]
    while True:
        too_long = (lineage for lineage in lineages if len(lineage) > columns)
        spare = next((name for lineage in too_long for name in lineage if name not in racing), None)
        if not spare:
            break
        lineages = [[name for name in lineage if name != spare] for lineage in lineages]

    seniority = list(people)
    lineages.sort(key=lambda lineage: list(map(seniority.index, lineage)))
    elders = {name for lineage in lineages for name in lineage[:-1]}
    branches: dict[str, Branch] = {}
    for row, lineage in enumerate(each for each in lineages if each[-1] not in elders):
        for column, name in enumerate(lineage):
            branches.setdefault(name, Branch(people[name], column, row, lineage[column - 1] if column else ""))
    return list(branches.values())


def _lineage(people: dict[str, Person], name: str) -> list[str]:
    """From the earliest known ancestor by first parents down to the person.

    Careers before format 3 reused names, so a name may seem to be its own ancestor.
    """
    lineage = [name]
    while (parents := people[lineage[0]].parents) and parents[0] in people and parents[0] not in lineage:
        lineage.insert(0, parents[0])
    return lineage
