"""Words and numbers painted on things in the world."""

from functools import cache

import numpy as np
import pygame

from game.art.sponsors import NAMES
from game.fonts import font_file

WORDS = ("EVOLAP", "50 m", "100 m", "PIT", *NAMES, *(str(number) for number in range(1, 13)))


@cache
def glyphs(text: str) -> pygame.Surface:
    """Large white text, cropped to its ink, to be scaled down."""
    pygame.font.init()
    file = font_file("RobotoBlack" if text[0].isdigit() else "RobotoBlackItalic")
    image = pygame.Font(file, 128).render(text, True, "white")
    return image.subsurface(image.get_bounding_rect()).copy()


def aspect(text: str) -> float:
    """The width of a text, divided by its height."""
    width, height = glyphs(text).get_size()
    return width / height


@cache
def word_masks() -> np.ndarray:
    """Ink from 0 to 1 as [word, row, column], each of `WORDS` stretched to fill its frame."""
    masks = [pygame.surfarray.array_alpha(pygame.transform.smoothscale(glyphs(word), (256, 40))).T for word in WORDS]
    return np.ascontiguousarray(np.array(masks, np.float32) / 255)
