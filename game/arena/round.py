"""A match as a short game: the clock, the player's points, and how it can be lost."""

from ai.arena.population import Population
from game.arena.match import PLAYER_KIT, Match, MatchEvent, MatchTerms
from game.arena.referee import PICKED_UP, WRECKED
from game.race.race import COUNTDOWN_S
from physics.specs import CarModel

ROUND_S = 180
LIVES = 3
STOCK_PER_ENEMY = 12  # cans that the scavengers must take to win
MENDED_HITS = 2
"""Wrecking an enemy repairs the damage of this many hits on the player's car."""

POINTS = 100  # for a wreck
MOST_BOUNTY = 100  # a wreck also earns a point for each generation behind it, up to this many
STREAK_S = 4.0  # a wreck this soon after the last one raises the multiplier
MOST_MULTIPLIER = 5
POINTS_PER_LIFE = 2000
POINTS_PER_CAN = 30


class Round(Match):
    def __init__(self, population: Population, model: CarModel, terms: MatchTerms) -> None:
        super().__init__(population, model, terms, COUNTDOWN_S)
        self.points = 0
        self.wrecks = 0
        self._streak = 0
        self.lives = LIVES
        self.full_stock = STOCK_PER_ENEMY * terms.enemies
        self.stock = self.full_stock
        self.streak_ends_s = 0.0
        self.ended_s: float | None = None
        self.news: list[MatchEvent] = []
        """The events that have not been shown yet. Whoever shows them empties the list."""

    @property
    def multiplier(self) -> int:
        """What the points for the next wreck are multiplied by."""
        return min(1 + self._streak, MOST_MULTIPLIER) if self.time_s < self.streak_ends_s else 1

    @property
    def hits_left(self) -> int:
        """How many more hits will wreck the player's car."""
        return max(round((1 - self.fighters["damage"][self.you]) / PLAYER_KIT.harm), 0)

    @property
    def lost(self) -> bool:
        return self.lives == 0 or self.stock == 0

    @property
    def over(self) -> bool:
        return self.lost or self.time_s >= ROUND_S

    @property
    def left_s(self) -> float:
        return min(max(ROUND_S - (self.ended_s or self.time_s), 0), ROUND_S)

    @property
    def bonus(self) -> int:
        """Points for the lives or the cans that are left at the end."""
        if not self.over:
            return 0
        return POINTS_PER_LIFE * self.lives if self.game == "hunters" else POINTS_PER_CAN * self.stock

    @property
    def total(self) -> int:
        return self.points + self.bonus

    @property
    def verdict(self) -> str:
        if self.game == "hunters":
            return "Hunted down" if self.lost else "You survived"
        return "Every can is gone" if self.lost else "Your fuel lasted"

    def handle_event(self, event: MatchEvent) -> None:
        points_before = self.points
        if not self.over:
            self._score(event)
            if self.lost:
                self.ended_s = self.time_s
        self.news.append(event._replace(points=self.points - points_before))
        super().handle_event(event)

    def _score(self, event: MatchEvent) -> None:
        if event.kind == PICKED_UP:
            self.stock -= 1
        elif event.kind == WRECKED and event.car == self.you:
            self.lives -= 1
            self.streak_ends_s = 0.0
        elif event.kind == WRECKED:
            self._reward_wreck(event.car)

    def _reward_wreck(self, enemy: int) -> None:
        """The player earns points and a repair, and takes back the cans that the enemy had."""
        self._streak = self.multiplier
        self.streak_ends_s = self.time_s + STREAK_S
        self.points += self._streak * (POINTS + min(self.brains[enemy].generation, MOST_BOUNTY))
        self.wrecks += 1
        self.stock += int(self.fighters["cans"][enemy])
        player = self.fighters[self.you]
        if player.wrecked_s == 0:
            player.damage = max(player.damage - MENDED_HITS * PLAYER_KIT.harm, 0.0)
