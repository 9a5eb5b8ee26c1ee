"""The window's icon. It needs no kernel, so it can be shown before anything has loaded."""

import pygame

from game.art.bodies import BODIES, PATTERNS, Points, mirrored
from game.liveries import LIVERIES

_LARGE = 512


def window_icon(size: int = 64) -> pygame.Surface:
    """The player's car, rounding a kerb."""
    image = pygame.Surface((_LARGE, _LARGE), pygame.SRCALPHA)
    _draw_corner(image)
    _draw_car(image)
    rounded = pygame.Surface(image.size, pygame.SRCALPHA)
    rounded.fill((255, 255, 255, 0))
    pygame.draw.rect(rounded, "white", rounded.get_rect(), border_radius=96)
    image.blit(rounded, special_flags=pygame.BLEND_RGBA_MULT)
    return pygame.transform.smoothscale(image, (size, size))


def _draw_corner(image: pygame.Surface) -> None:
    """Tarmac, then a fan of red and white, then grass over all of the fan but its rim."""
    image.fill((44, 48, 58))
    centre = pygame.Vector2(700, 700)
    for stripe in range(18):
        arc = [centre + pygame.Vector2(-450, 0).rotate(stripe * 10 + step - 40) for step in range(11)]
        pygame.draw.polygon(image, (240, 240, 234) if stripe % 2 else (220, 48, 44), [centre, *arc])
    pygame.draw.circle(image, (84, 150, 62), centre, 380)


def _draw_car(image: pygame.Surface) -> None:
    def fill(colour: pygame.typing.ColorLike, points: Points, shift: float = 0.0) -> None:
        middle = pygame.Vector2(236 + shift, 236 + shift)
        pygame.draw.polygon(image, colour, [middle + pygame.Vector2(x * 232, y * 112).rotate(-45) for x, y in points])

    body = BODIES["sports"]
    livery = LIVERIES[0]
    fill((20, 22, 30), mirrored(body.outline), shift=18)  # the car's shadow
    fill(livery.colour, mirrored(body.outline))
    for band in PATTERNS[livery.pattern]:
        fill(livery.trim, tuple((min(x, 0.98), y) for x, y in band))
    fill((30, 48, 70), mirrored(body.glass))
    fill(livery.colour, mirrored(body.roof))
    fill(livery.trim, mirrored(body.wing))
    for side in (-1, 1):
        fill("white", tuple((x, side * y) for x, y in body.headlight))
