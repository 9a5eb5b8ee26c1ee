"""What the tests' worker processes have loaded before they are forked. See `tests.reuse`."""

import game.online.hosting  # noqa: F401
from game.training.warming import warm_up
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

warm_up(Course(load_track("speedway"), load_car("road")))
