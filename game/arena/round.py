"""A match as a short game: the clock, the player's points, and how it can be lost."""

from ai.arena.population import Population
from game.arena.match import PLAYER_KIT, Event, Match, Terms
from game.arena.referee import PICKED_UP, WRECKED
from game.race.race import COUNTDOWN_S
from physics.specs import CarModel

ROUND_S = 180
LIVES, STOCK_PER_ENEMY = 3, 12
POINTS, MOST_BOUNTY = 100, 100
"""For a wreck, plus a bounty of one for each generation behind it."""
STREAK_S, MOST_MULTIPLIER = 4.0, 5
REPAIR = PLAYER_KIT.harm
POINTS_PER_LIFE, POINTS_PER_CAN = 2000, 30


class Round(Match):
    def __init__(self, population: Population, model: CarModel, terms: Terms) -> None:
        super().__init__(population, model, terms, COUNTDOWN_S)
        self.points = self.wrecks = self._streak = 0
        self.lives = LIVES
        self.stock = self.full_stock = STOCK_PER_ENEMY * terms.enemies
        self.streak_ends_s = 0.0
        self.ended_s: float | None = None
        self.news: list[tuple[Event, int]] = []
        """Each event with the points that it earned; the reader empties it."""

    @property
    def multiplier(self) -> int:
        """For the next wreck."""
        return min(1 + self._streak, MOST_MULTIPLIER) if self.time_s < self.streak_ends_s else 1

    @property
    def lost(self) -> bool:
        return not (self.lives and self.stock)

    @property
    def over(self) -> bool:
        return self.lost or self.time_s >= ROUND_S

    @property
    def left_s(self) -> float:
        return min(max(ROUND_S - (self.ended_s or self.time_s), 0), ROUND_S)

    @property
    def bonus(self) -> int:
        """For what is left at the end."""
        kept = POINTS_PER_LIFE * self.lives if self.game == "hunters" else POINTS_PER_CAN * self.stock
        return kept if self.over else 0

    @property
    def total(self) -> int:
        return self.points + self.bonus

    def befall(self, event: Event) -> None:
        before = self.points
        if not self.over:
            self._count(event[0], event[1])
            self.ended_s = self.time_s if self.lost else None
        self.news.append((event, self.points - before))
        super().befall(event)

    def _count(self, kind: int, car: int) -> None:
        if kind == PICKED_UP:
            self.stock -= 1
        elif kind == WRECKED and car == self.you:
            self.lives, self.streak_ends_s = self.lives - 1, 0.0
        elif kind == WRECKED:
            self._streak = self.multiplier
            self.points += self._streak * (POINTS + min(self.brains[car].generation, MOST_BOUNTY))
            self.wrecks, self.streak_ends_s = self.wrecks + 1, self.time_s + STREAK_S
            self.stock += int(self.fighters["cans"][car])
            if not self.fighters["wrecked_s"][-1]:
                self.fighters["damage"][-1] = max(self.fighters["damage"][-1] - REPAIR, 0.0)
