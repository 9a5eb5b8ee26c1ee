"""An episode as an array of pixels."""

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.ground import GroundArt
from game.art.lighting import Lighting
from game.art.view import View
from game.env.episodes import EpisodeCar
from game.env.terms import Terms
from tracks.track import Track

SIZE = (608, 400)
PX_PER_M = 6.0


class Camera:
    """North-up, over the episode's own car."""

    def __init__(self, track: Track, terms: Terms) -> None:
        self._ground = GroundArt(track, PX_PER_M)
        self._rain = None if terms.weather == "dry" else Lighting(track)
        self._cars = CarArt(terms.model, PX_PER_M)
        self._surface = pygame.Surface(SIZE)

    def picture(self, seat: EpisodeCar) -> np.ndarray:
        """[row, column, red green blue]"""
        cars = seat.world.cars
        own = seat.car
        view = View(cars[own].x, cars[own].y, PX_PER_M, SIZE)
        shown = dict(enumerate(seat.liveries)) or {own: 0}
        self._ground.draw(self._surface, view)
        if self._rain:
            water = seat.world.arrays.water
            self._rain.apply(self._surface, view, water, float(water.max()))
        for i in shown:
            self._cars.draw_shadow(self._surface, view, cars[i].x, cars[i].y, cars[i].angle)
        for i, livery in shown.items():
            car = cars[i]
            self._cars.draw(self._surface, view, livery, car.x, car.y, car.angle, steer_rad=car.steer_rad)
        self._ground.draw_overhead(self._surface, view)
        return np.ascontiguousarray(pygame.surfarray.array3d(self._surface).swapaxes(0, 1))
