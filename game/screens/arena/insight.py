"""The overlay: what one enemy senses, and its brain at work."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect

from ai.arena import scavengers, spiking
from ai.arena.population import SPECIES
from ai.arena.senses import HALF_VIEW_RAD, QUADRANTS, SENSE_M, SIGHT_M
from assets.wording import counted
from game.arena.match import Match
from game.drawing.hud import EDGE
from game.screens.arena.scene import BELOW, HOSTILE, SHIELD, LotScene
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, LOSS, MUTED, NIGHT, PANEL, RULE, TEXT, Colour, mix
from physics.compiling.jit import Record

SIZE = 290, 262
FLASH_S = 0.12
"""How long a neuron is lit after a spike."""
LEAST_SHOWN_WEIGHT = 0.25
"""Pulses are not drawn on a weaker connection."""
_NEURON_NAMES = ("Eye", "Left", "Right", "Go", "Fire", "Free", "Free", "Free")
_NEURON_PLACES = [(145 - 108 * math.cos(i * math.pi / 4), 144 - 70 * math.sin(i * math.pi / 4)) for i in range(8)]
_QUADRANT_NAMES = ("ahead left", "ahead right", "behind left", "behind right")
_QUADRANT_STARTS = (0.0, -math.pi / 2, math.pi / 2, math.pi)
_HUNTER_KEY = (("Excites", SHIELD), ("Inhibits", LOSS), ("Spike", ACCENT))
_SCAVENGER_KEY = (("Solid arc: cans", SHIELD), ("Dashed arc: threats", LOSS))


def _signed_colour(value: float, zero: Colour = PANEL) -> Colour:
    return mix(zero, SHIELD if value > 0 else LOSS, abs(value))


def _draw_tinted(surface: pygame.Surface, outline: list[Point], colour: Colour, alpha: int) -> None:
    corner = np.min(outline, axis=0)
    layer = pygame.Surface((np.ptp(outline, axis=0) + 2).tolist(), pygame.SRCALPHA)
    pygame.draw.polygon(layer, (*colour, alpha), (outline - corner).tolist())
    surface.blit(layer, corner.tolist())
    pygame.draw.aalines(surface, colour, True, outline)


def draw_senses(surface: pygame.Surface, scene: LotScene, enemy: int) -> None:
    """A hunter's cone, or a scavenger's quadrants with an arc at each mean distance and the move that it wants."""
    if scene.match.game == "hunters":
        _draw_cone(surface, scene, enemy)
    else:
        _draw_quadrants(surface, scene, enemy)
        _draw_wanted_move(surface, scene, enemy)
    zoom = scene.view.px_per_m
    pygame.draw.aacircle(surface, TEXT, scene.place(enemy), 3.3 * zoom, max(round(zoom / 4), 1))


def _draw_cone(surface: pygame.Surface, scene: LotScene, enemy: int) -> None:
    """A hunter's cone of sight ends at whatever is solid, and turns red while the player is in it."""
    bearings = np.linspace(-HALF_VIEW_RAD, HALF_VIEW_RAD, 15).tolist()
    rim = [scene.place_from(enemy, scene.reach_m(enemy, SIGHT_M, bearing), bearing) for bearing in bearings]
    colour, alpha = (HOSTILE, 95) if scene.match.minds[enemy].sees else (SHIELD, 50)
    _draw_tinted(surface, [scene.place(enemy), *rim], colour, alpha)


def _draw_quadrants(surface: pygame.Surface, scene: LotScene, enemy: int) -> None:
    mind = scene.match.minds[enemy]
    centre = scene.place(enemy)
    zoom = scene.view.px_per_m
    pygame.draw.aacircle(surface, TEXT, centre, SENSE_M * zoom, 1)
    for start in _QUADRANT_STARTS:
        pygame.draw.aaline(surface, TEXT, centre, scene.place_from(enemy, SENSE_M, start))
    for sense in np.flatnonzero(mind.noticed).tolist():
        is_can = sense < QUADRANTS  # the rest are threats, whose arcs are dashed
        bearings = _QUADRANT_STARTS[sense % QUADRANTS] + np.linspace(0.04, math.pi / 2 - 0.04, 16)
        arc = [scene.place_from(enemy, mind.distances_m[sense], bearing) for bearing in bearings.tolist()]
        for i in range(0, len(arc) - 1, 1 if is_can else 2):
            pygame.draw.aaline(surface, SHIELD if is_can else HOSTILE, arc[i], arc[i + 1], round(zoom / 3))


def _draw_wanted_move(surface: pygame.Surface, scene: LotScene, enemy: int) -> None:
    mind = scene.match.minds[enemy]
    zoom = scene.view.px_per_m
    strength = min(math.hypot(mind.ahead, mind.left), 1)
    tip = scene.place_from(enemy, 4 + 5 * strength, math.atan2(mind.left, mind.ahead))
    pygame.draw.aaline(surface, TEXT, scene.place(enemy), tip, round(zoom / 3))
    pygame.draw.aacircle(surface, TEXT, tip, 0.6 * zoom)


def draw_brain(canvas: Canvas, match: Match, enemy: int, on_left: bool) -> None:
    box = FRect((EDGE, canvas.height - BELOW - SIZE[1]), SIZE)
    if not on_left:
        box.right = canvas.width - EDGE
    canvas.panel(box, alpha=236)
    canvas.text(match.scores[enemy].entrant.name.upper(), (box.left + 14, box.top + 20), 17, face=TITLE)
    generation = f"Generation {match.brains[enemy].generation}"
    canvas.text(generation, (box.right - 14, box.top + 20), 13, MUTED, MEDIUM, "midright")
    canvas.text(_facts(match, enemy), (box.left + 14, box.top + 41), 13, MUTED, fit=box.width - 28)
    if match.game == "hunters":
        _draw_spiking(canvas, box, match.minds[enemy])
        _draw_key(canvas, box, _HUNTER_KEY)
    else:
        _draw_layers(canvas, box, match.minds[enemy])
        _draw_key(canvas, box, _SCAVENGER_KEY)


def _facts(match: Match, enemy: int) -> str:
    fighter = match.fighters[enemy]
    hunters = match.game == "hunters"
    score = counted(int(fighter.hits), "hit") if hunters else counted(int(fighter.cans), "can")
    facts = [f"Age {fighter.age_s:.0f} s", score, f"fuel {max(fighter.tank_s, 0):.0f} s"]
    if not hunters or match.terms.selection == "fitness":
        fitness = SPECIES[match.game].fitness(match.fighters)[enemy]
        facts.append(f"fitness {fitness:.1f}".replace("-", "−"))
    return " · ".join(facts)


def _draw_key(canvas: Canvas, box: FRect, key: Sequence[tuple[str, Colour]]) -> None:
    x = box.left + 14
    for name, colour in key:
        canvas.dot((x + 4, box.bottom - 15), 4, colour)
        x = canvas.text(name, (x + 13, box.bottom - 15), 12, MUTED).right + 14


@lru_cache(maxsize=1)
def _wiring(weights: bytes, scale: float) -> pygame.Surface:
    """A spiking network's connections, the strongest on top."""
    image = pygame.Surface((SIZE[0] * scale, SIZE[1] * scale), pygame.SRCALPHA)
    strengths = np.frombuffer(weights).tolist()
    places = (np.array(_NEURON_PLACES) * scale).tolist()
    for connection in np.argsort(np.abs(strengths)).tolist():
        if weight := strengths[connection]:
            source, target = divmod(connection, spiking.NEURONS)
            colour = _signed_colour(math.copysign(0.25, weight) + 0.6 * weight)
            pygame.draw.aaline(image, colour, places[source], places[target], max(round(scale), 1))
    return image


def _draw_spiking(canvas: Canvas, box: FRect, brain: Record) -> None:
    places = [(box.left + x, box.top + y) for x, y in _NEURON_PLACES]
    ages_s = brain.time_s - brain.spikes_s  # [neuron, spike]
    canvas.image(_wiring(brain.weights.tobytes(), canvas.scale), box.topleft, "topleft")
    _draw_pulses(canvas, places, brain, ages_s)
    for name, place, age_s in zip(_NEURON_NAMES, places, ages_s.min(axis=1).tolist(), strict=True):
        brightness = 1 - age_s / FLASH_S
        ink = MUTED if name == "Free" else TEXT
        canvas.dot(place, 18, mix(RULE, ACCENT, 1.5 * brightness))
        canvas.text(name, place, 11, NIGHT if brightness > 0.3 else ink, BOLD, "center")


def _draw_pulses(canvas: Canvas, places: list[Point], brain: Record, ages_s: np.ndarray) -> None:
    """Each spike is a dot on its connection, as far along as it is through its delay."""
    weights = brain.weights.tolist()
    shares = ages_s[:, None, :] / brain.delays_s[:, :, None].clip(1e-9)  # [source, target, spike]
    strong = np.abs(brain.weights) > LEAST_SHOWN_WEIGHT
    for source, target, spike in np.argwhere((shares < 1) & strong[:, :, None]).tolist():
        x0, y0 = places[source]
        x1, y1 = places[target]
        share = float(shares[source, target, spike])
        colour = SHIELD if weights[source][target] > 0 else LOSS
        canvas.dot((x0 + (x1 - x0) * share, y0 + (y1 - y0) * share), 2, colour)


def _draw_layers(canvas: Canvas, box: FRect, mind: Record) -> None:
    inputs = [(box.left + 130, box.top + 68 + 22 * i) for i in range(scavengers.INPUTS)]
    hidden = [(box.left + 196, box.top + 88 + 38 * i) for i in range(scavengers.HIDDEN)]
    outputs = [(box.right - 34, box.top + 112 + 62 * i) for i in range(scavengers.OUTPUTS)]
    _draw_connections(canvas, mind, inputs, hidden, outputs)
    for sense, ((x, y), level) in enumerate(zip(inputs, mind.inputs.tolist(), strict=True)):
        kind, colour = ("Can", SHIELD) if sense < QUADRANTS else ("Threat", LOSS)
        canvas.dot((x, y), 7, mix(RULE, colour, 1.5 * level))
        name = f"{kind} {_QUADRANT_NAMES[sense % QUADRANTS]}"
        canvas.text(name, (x - 12, y), 11, TEXT if level else MUTED, anchor="midright")
    for place, level in zip([*hidden, *outputs], [*mind.hidden.tolist(), mind.ahead, mind.left], strict=True):
        canvas.dot(place, 10, _signed_colour(level, RULE))
    names = "Ahead" if mind.ahead >= 0 else "Back", "Left" if mind.left >= 0 else "Right"
    for (x, y), name in zip(outputs, names, strict=True):
        canvas.text(name, (x, y + 20), 11, TEXT, BOLD, "center")


def _draw_connections(
    canvas: Canvas, mind: Record, inputs: list[Point], hidden: list[Point], outputs: list[Point]
) -> None:
    """Each connection is as bright as the signal on it."""
    genes_by_neuron = mind.genes[: -scavengers.OUTPUTS].reshape(scavengers.HIDDEN, -1).tolist()
    for genes, place, activity in zip(genes_by_neuron, hidden, mind.hidden.tolist(), strict=True):
        for weight, start, level in zip(genes[: scavengers.INPUTS], inputs, mind.inputs.tolist(), strict=True):
            canvas.line([start, place], _signed_colour(weight * level, RULE))
        for weight, end in zip(genes[-scavengers.OUTPUTS :], outputs, strict=True):
            canvas.line([place, end], _signed_colour(weight * activity, RULE))
