"""The window's icon. It needs no kernel, so it can be shown before anything has loaded."""

import pygame

from game.art.bodies import BODIES, PATTERNS, Points, mirrored
from game.art.liveries import LIVERIES

_LARGE = 512


def window_icon(size: int = 64) -> pygame.Surface:
    """The player's car, rounding a kerb."""
    image = pygame.Surface((_LARGE, _LARGE), pygame.SRCALPHA)
    image.fill((44, 48, 58))
    corner = pygame.Vector2(700, 700)
    for stripe in range(18):
        arc = [corner + pygame.Vector2(-450, 0).rotate(stripe * 10 + step - 40) for step in range(11)]
        pygame.draw.polygon(image, (240, 240, 234) if stripe % 2 else (220, 48, 44), [corner, *arc])
    pygame.draw.circle(image, (84, 150, 62), corner, 380)

    def fill(colour: pygame.typing.ColorLike, points: Points, shift: float = 0.0) -> None:
        middle = pygame.Vector2(236 + shift, 236 + shift)
        pygame.draw.polygon(image, colour, [middle + pygame.Vector2(x * 232, y * 112).rotate(-45) for x, y in points])

    body, livery = BODIES["sports"], LIVERIES[0]
    fill((20, 22, 30), mirrored(body.outline), 18)
    fill(livery.colour, mirrored(body.outline))
    for band in PATTERNS[livery.pattern]:
        fill(livery.trim, tuple((min(x, 0.98), y) for x, y in band))
    fill((30, 48, 70), mirrored(body.glass))
    fill(livery.colour, mirrored(body.roof))
    fill(livery.trim, mirrored(body.wing))
    for side in (-1, 1):
        fill("white", tuple((x, side * y) for x, y in body.headlight))
    frame = pygame.Surface(image.size, pygame.SRCALPHA)
    frame.fill((255, 255, 255, 0))
    pygame.draw.rect(frame, "white", frame.get_rect(), border_radius=96)
    image.blit(frame, special_flags=pygame.BLEND_RGBA_MULT)
    return pygame.transform.smoothscale(image, (size, size))
