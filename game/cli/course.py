"""The track, car, weather and tyres that a command was given."""

from argparse import Namespace

from game.storage.upkeep import carry_over
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track


def chosen_course(options: Namespace) -> Course:
    track = load_track(options.track)
    model = load_car(options.car)
    carry_over(track.layout, [model])  # either may be a file from outside the data folder
    return Course(track, model).under(getattr(options, "weather", None) or "dry", getattr(options, "tyres", None))
