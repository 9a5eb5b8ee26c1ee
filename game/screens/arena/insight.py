"""The overlay: what one enemy senses, and its brain at work."""

import math
from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect

from ai.arena import scavengers, spiking
from ai.arena.population import SPECIES
from ai.arena.senses import HALF_VIEW_RAD, QUADRANTS, SENSE_M, SIGHT_M
from game.drawing.hud import EDGE
from game.drawing.readouts import counted
from game.screens.arena.scene import BELOW, HOSTILE, SHIELD, LotScene
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.palette import ACCENT, LOSS, MUTED, NIGHT, PANEL, RULE, TEXT, Colour
from physics.jit import Record

SIZE = 290, 262
FLASH_S = 0.12
_NEURONS = ("Eye", "Left", "Right", "Go", "Fire", "Free", "Free", "Free")
_RING = [(145 - 108 * math.cos(i * math.pi / 4), 144 - 70 * math.sin(i * math.pi / 4)) for i in range(8)]
_QUADRANTS = ("ahead left", "ahead right", "behind left", "behind right")
_QUADRANT_STARTS = (0.0, -math.pi / 2, math.pi / 2, math.pi)


def _mix(low: Colour, high: Colour, share: float) -> Colour:
    red, green, blue, _ = pygame.Color(low).lerp(high, min(max(share, 0.0), 1.0))
    return red, green, blue


def _signed(value: float, zero: Colour = PANEL) -> Colour:
    return _mix(zero, SHIELD if value > 0 else LOSS, abs(value))


def _wash(surface: pygame.Surface, outline: list[Point], colour: Colour, alpha: int) -> None:
    low = np.min(outline, axis=0)
    layer = pygame.Surface((np.ptp(outline, axis=0) + 2).tolist(), pygame.SRCALPHA)
    pygame.draw.polygon(layer, (*colour, alpha), (outline - low).tolist())
    surface.blit(layer, low.tolist())
    pygame.draw.aalines(surface, colour, True, outline)


def draw_senses(surface: pygame.Surface, scene: LotScene, enemy: int) -> None:
    """A hunter's cone, or a scavenger's quadrants with an arc at each mean distance and the move that it wants."""
    mind, (x, y, heading) = scene.match.minds[enemy], scene.poses[enemy].tolist()
    centre, zoom = scene.place(enemy), scene.view.px_per_m

    def out(angle: float, metres: float) -> Point:
        return scene.view.to_screen(x + metres * math.cos(heading + angle), y + metres * math.sin(heading + angle))

    if scene.match.game == "hunters":
        angles = np.linspace(-HALF_VIEW_RAD, HALF_VIEW_RAD, 15).tolist()
        cone = [centre, *(out(angle, scene.reach_m(enemy, heading + angle, SIGHT_M)) for angle in angles)]
        _wash(surface, cone, HOSTILE if mind.sees else SHIELD, 95 if mind.sees else 50)
    else:
        pygame.draw.aacircle(surface, TEXT, centre, SENSE_M * zoom, 1)
        for start in _QUADRANT_STARTS:
            pygame.draw.aaline(surface, TEXT, centre, out(start, SENSE_M))
        for k in np.flatnonzero(mind.noticed).tolist():
            angles = (_QUADRANT_STARTS[k % QUADRANTS] + np.linspace(0.04, math.pi / 2 - 0.04, 16)).tolist()
            arc = [out(angle, mind.distances_m[k]) for angle in angles]
            for i in range(0, len(arc) - 1, 1 if k < QUADRANTS else 2):
                pygame.draw.aaline(surface, SHIELD if k < QUADRANTS else HOSTILE, arc[i], arc[i + 1], round(zoom / 3))
        wish = out(math.atan2(mind.left, mind.ahead), 4 + 5 * min(math.hypot(mind.ahead, mind.left), 1))
        pygame.draw.aaline(surface, TEXT, centre, wish, round(zoom / 3))
        pygame.draw.aacircle(surface, TEXT, wish, 0.6 * zoom)
    pygame.draw.aacircle(surface, TEXT, centre, 3.3 * zoom, max(round(zoom / 4), 1))


def draw_brain(canvas: Canvas, scene: LotScene, enemy: int, on_left: bool) -> None:
    match, box = scene.match, FRect((EDGE, canvas.height - BELOW - SIZE[1]), SIZE)
    box.right = box.right if on_left else canvas.width - EDGE
    fighter, hunters = match.fighters[enemy], match.game == "hunters"
    canvas.panel(box, alpha=236)
    canvas.text(match.scores[enemy].entrant.name.upper(), (box.left + 14, box.top + 20), 17, face=TITLE)
    generation = f"Generation {match.brains[enemy].generation}"
    canvas.text(generation, (box.right - 14, box.top + 20), 13, MUTED, MEDIUM, "midright")
    deeds = counted(int(fighter.hits), "hit") if hunters else counted(int(fighter.cans), "can")
    facts = [f"Age {fighter.age_s:.0f} s", deeds, f"fuel {max(fighter.tank_s, 0):.0f} s"]
    if not hunters or match.terms.selection == "fitness":
        facts.append(f"fitness {SPECIES[match.game].fitness(match.fighters)[enemy]:.1f}".replace("-", "−"))
    canvas.text(" · ".join(facts), (box.left + 14, box.top + 41), 13, MUTED, fit=box.width - 28)
    (_draw_spiking if hunters else _draw_layers)(canvas, box, match.minds[enemy])
    x = box.left + 14
    keys = (("Excites", SHIELD), ("Inhibits", LOSS), ("Spike", ACCENT))
    for name, colour in keys if hunters else (("Solid arc: cans", SHIELD), ("Dashed arc: threats", LOSS)):
        canvas.dot((x + 4, box.bottom - 15), 4, colour)
        x = canvas.text(name, (x + 13, box.bottom - 15), 12, MUTED).right + 14


@lru_cache(maxsize=1)
def _wiring(weights: bytes, scale: float) -> pygame.Surface:
    """A spiking network's connections, the strongest on top."""
    image = pygame.Surface((SIZE[0] * scale, SIZE[1] * scale), pygame.SRCALPHA)
    strengths, places = np.frombuffer(weights).tolist(), (np.array(_RING) * scale).tolist()
    for k in np.argsort(np.abs(strengths)).tolist():
        if weight := strengths[k]:
            start, end = (places[neuron] for neuron in divmod(k, spiking.NEURONS))
            pygame.draw.aaline(
                image, _signed(math.copysign(0.25, weight) + 0.6 * weight), start, end, max(round(scale), 1)
            )
    return image


def _draw_spiking(canvas: Canvas, box: FRect, brain: Record) -> None:
    """Each dot on a connection is a pulse, as far along as it is through its delay."""
    places = [(box.left + x, box.top + y) for x, y in _RING]
    weights, ages_s = brain.weights.tolist(), brain.time_s - brain.spikes_s
    canvas.image(_wiring(brain.weights.tobytes(), canvas.scale), box.topleft, "topleft")
    along = ages_s[:, None, :] / brain.delays_s[:, :, None].clip(1e-9)
    for i, j, k in np.argwhere((along < 1) & (np.abs(brain.weights) > 0.25)[:, :, None]).tolist():
        (x0, y0), (x1, y1), share = places[i], places[j], float(along[i, j, k])
        canvas.dot((x0 + (x1 - x0) * share, y0 + (y1 - y0) * share), 2, SHIELD if weights[i][j] > 0 else LOSS)
    for name, place, age_s in zip(_NEURONS, places, ages_s.min(axis=1).tolist(), strict=True):
        lit = 1 - age_s / FLASH_S
        canvas.dot(place, 18, _mix(RULE, ACCENT, 1.5 * lit))
        canvas.text(name, place, 11, NIGHT if lit > 0.3 else MUTED if name == "Free" else TEXT, BOLD, "center")


def _draw_layers(canvas: Canvas, box: FRect, mind: Record) -> None:
    """A connection is as bright as the signal on it."""
    inputs = [(box.left + 130, box.top + 68 + 22 * k) for k in range(scavengers.INPUTS)]
    hidden = [(box.left + 196, box.top + 88 + 38 * h) for h in range(scavengers.HIDDEN)]
    outputs = [(box.right - 34, box.top + 112 + 62 * o) for o in range(scavengers.OUTPUTS)]
    rows = mind.genes[: -scavengers.OUTPUTS].reshape(scavengers.HIDDEN, -1).tolist()
    for row, place, active in zip(rows, hidden, mind.hidden.tolist(), strict=True):
        for weight, start, level in zip(row, inputs, mind.inputs.tolist(), strict=False):
            canvas.line([start, place], _signed(weight * level, RULE))
        for weight, end in zip(row[-scavengers.OUTPUTS :], outputs, strict=True):
            canvas.line([place, end], _signed(weight * active, RULE))
    for k, (place, level) in enumerate(zip(inputs, mind.inputs.tolist(), strict=True)):
        canvas.dot(place, 7, _mix(RULE, SHIELD if k < QUADRANTS else LOSS, 1.5 * level))
        name = f"{'Can' if k < QUADRANTS else 'Threat'} {_QUADRANTS[k % QUADRANTS]}"
        canvas.text(name, (place[0] - 12, place[1]), 11, TEXT if level else MUTED, anchor="midright")
    for place, level in zip([*hidden, *outputs], [*mind.hidden.tolist(), mind.ahead, mind.left], strict=True):
        canvas.dot(place, 10, _signed(level, RULE))
    for (x, y), name in zip(
        outputs, ("Ahead" if mind.ahead >= 0 else "Back", "Left" if mind.left >= 0 else "Right"), strict=True
    ):
        canvas.text(name, (x, y + 20), 11, TEXT, BOLD, "center")
