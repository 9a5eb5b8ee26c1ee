"""The cameras that a director cuts between. Each turns the view of the usual camera into its own."""

import numpy as np

from game.art.view import View
from game.drawing.camera import share_of_the_way, snap_zoom
from game.race.state import RaceState
from game.race.story.director import CameraShot
from game.widgets.canvas import layout_scale

# Zooms are in pixels per metre at 720p.
CLOSE_ZOOM, TRACKSIDE_ZOOM, HELICOPTER_ZOOM = 23.0, 15.0, 10.0
_CLOSE_ROOM_M = 14.0  # a close shot's height is this much more than the two cars need
_CLOSE_LEAD_S = 0.12
_EASING_S = 0.6
_CUT_WITHIN = 0.34  # a standing camera cuts when the car is this share of the picture's width or height from its middle
_CUT_AHEAD = 0.3  # after a cut, the car is at most this share from the middle


class ShotCamera:
    def __init__(self, race: RaceState, shot: CameraShot) -> None:
        self._race = race
        self.shot = shot
        self._view: View | None = None
        self._lead = 0j  # from the car to the middle of a close view

    def frame(self, usual: View, poses: np.ndarray, dt: float) -> View:
        scale = layout_scale(usual.size)
        if self.shot.camera == "chase":
            return usual
        if self.shot.camera == "helicopter":
            return usual._replace(px_per_m=snap_zoom(HELICOPTER_ZOOM * scale))
        if self.shot.camera == "close":
            self._view = self._close(usual.size, poses, dt)
        else:
            index = (self.shot.attacker or self.shot.car).index
            x, y, _ = poses[index].tolist()
            if not self._view or self._view.size != usual.size or is_leaving(self._view, x, y):
                zoom = snap_zoom(TRACKSIDE_ZOOM * scale)
                self._view = view_from_trackside(self._race, index, zoom, usual.size)
        return self._view

    def _close(self, size: tuple[int, int], poses: np.ndarray, dt: float) -> View:
        """A view between the two cars, zoomed in as far as it can be with both in the picture."""
        index = self.shot.car.index
        car = complex(*poses[index, :2])
        other = complex(*poses[(self.shot.attacker or self.shot.car).index, :2])
        scale = layout_scale(size)
        zoom = min(CLOSE_ZOOM * scale, size[1] / (1.6 * abs(other - car) + _CLOSE_ROOM_M))
        if zoom < HELICOPTER_ZOOM * scale:  # the fight is over
            zoom, other = HELICOPTER_ZOOM * scale, car
        cars = self._race.cars
        lead = (other - car) / 2 + _CLOSE_LEAD_S * complex(cars["vx"].item(index), cars["vy"].item(index))
        if self._view:
            share = share_of_the_way(dt, _EASING_S)
            zoom = self._view.px_per_m + share * (zoom - self._view.px_per_m)
            lead = self._lead + share * (lead - self._lead)
        self._lead = lead
        return View((car + lead).real, (car + lead).imag, zoom, size)


def is_leaving(view: View, x: float, y: float) -> bool:
    """Whether a car is about to leave the picture of a standing camera."""
    width_m, height_m = (side / view.px_per_m for side in view.size)
    return abs(x - view.x) > _CUT_WITHIN * width_m or abs(y - view.y) > _CUT_WITHIN * height_m


def view_from_trackside(race: RaceState, index: int, px_per_m: float, size: tuple[int, int]) -> View:
    """A picture that has a car near one edge, and the road ahead of it in the middle."""
    car = race.cars[index]
    span_m = np.array(size) / px_per_m
    ahead = race.track.pose_at(car.lap.station_m + span_m[0] / 2)
    east_m, north_m = np.clip((ahead.x - car.x, ahead.y - car.y), -_CUT_AHEAD * span_m, _CUT_AHEAD * span_m).tolist()
    return View(float(car.x) + east_m, float(car.y) + north_m, px_per_m, size)
