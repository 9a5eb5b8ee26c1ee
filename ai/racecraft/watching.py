"""Watching the other cars: where each is, how quick it is, and whether the pilot must leave the road for it."""

from ai.racecraft.expectations import expected_squeeze
from ai.racecraft.guide import Guide, room_beside
from ai.racecraft.state import BESIDE_SHARE, DOOR_MARGIN_M, THINK_EVERY, Pilot, Sighting, Surroundings
from assets.records import Array
from physics.compiling.jit import clamp, inline, least, most
from physics.compiling.lanes import lane
from physics.records import Car
from physics.road.laps import wrapped
from physics.units import DT
from tracks.centreline import Sample

# Watching other cars.
WATCH_M = 25.0  # a pilot looks this far along the road,
WATCH_S = 3.0  # and as much further as a gap could close in this time
JUDGING_PACE_S = 0.8  # another car's pace is smoothed over this time,
_MOST_PACE_LAG = 0.15  # but never put more than this above its present pace, so that a sudden stop is seen at once
_JUDGING_FORM_S = 8.0  # its form is smoothed over this time,
_MOST_FORM = 0.2  # and a pace counts as no further than this from 1
_QUEUE_FROM_M, _QUEUE_TO_M = 3.0, 16.0  # a car is queuing if another is between these distances ahead of it
_STANDING_MS = 0.5
GETAWAY_S = 8.0  # for this long after the start every car is slow, so pace is judged against the pilot's own speed,
_GETAWAY_BIAS_MS = 3.0  # with this added to both speeds, since both begin at zero
STOPPED_MS = 2.0  # a slower car is stranded,
_CRAWLING_MS = 3.0  # and one that is slower than this is in the way
_REACTION_S, _PULLING_AWAY_MS2 = 0.7, 1.0  # but not while it is leaving the grid at least this briskly
_GOING_ROUND_MS = 10.0  # a faster pilot passes a crawling car in a lane, and does not steer round it
_LEAST_BLOCKED_M = 0.1
_ROUND_ROOM_M = 0.7  # between the sides, when steering round a crawling car
_BROADSIDE_SHARE = 0.6  # a car across the road is wider by this share of its length less its width

# Leaving the road.
VERGE_M = 2.5  # how far off the road a pilot will go to get round a stranded car,
_STRANDED_AHEAD_M = 40.0  # once it is this near,
_BARRIER_ROOM_M = 1.0  # keeping this far from the barrier
ESCAPE_M = 1.1  # how far off the road it goes when squeezed; more would count as cutting
ESCAPE_KEPT = 0.97  # the share of `escape_m` that is kept at each `look_around`
_ESCAPE_OVERLAP_M = 1.0  # a car can squeeze the pilot with up to this much between nose and tail
_ESCAPE_PER_M_EXPECTED = 2.0  # the pilot leaves the road by no more than this many times the expected squeeze


@inline
def look_around(around: Surroundings, pilot: Pilot) -> bool:
    """Bring the sightings up to date, and how far off the road the pilot will go. True if any car is near."""
    me, seen, guide = around.me, around.seen, around.guide
    car = around.cars[me]
    anyone_near = False
    pilot.verge_m = pilot.blocked_m = 0.0
    pilot.escape_m *= ESCAPE_KEPT
    for j in range(len(seen)):
        other = lane(around.cars, j)
        sighting = seen[j]
        road = around.line[other.lap.sample]
        _sight(sighting, car, other, road, around.lap_m)
        _judge_pace(sighting, car, pilot.pace * guide[other.lap.sample].speed_ms)
        is_on_track = other.active and not other.lap.behind_pit_wall
        sighting.near = j != me and is_on_track and pilot.avoids and _is_in_range(car, other, sighting.gap_m)
        if not sighting.near:
            continue
        anyone_near = True
        if abs(sighting.gap_m) < sighting.level_m + _ESCAPE_OVERLAP_M:
            _make_room_to_escape(pilot, sighting, guide)
        between_m = most(sighting.gap_m - sighting.level_m, _LEAST_BLOCKED_M)
        if _is_in_the_way(car, sighting) and not 0 < pilot.blocked_m < between_m:
            pilot.blocked_m = between_m
            pilot.round_m = _way_round_m(sighting, guide)
        if sighting.stranded and -sighting.level_m < sighting.gap_m < _STRANDED_AHEAD_M:
            pilot.verge_m = clamp(least(road.left_m, road.right_m) - _BARRIER_ROOM_M, 0.0, VERGE_M)
    for j in range(len(seen)):
        seen[j].queuing = (seen[j].near or j == me) and _is_queuing(seen, j)
    return anyone_near


@inline
def _sight(sighting: Sighting, car: Car, other: Car, road: Sample, lap_m: float) -> None:
    """`road` is the sample where the other car is."""
    broadside = abs(other.sin * road.along_x - other.cos * road.along_y)
    sighting.sample, sighting.offset_m = other.lap.sample, other.lap.offset_m
    sighting.aside_m = car.lap.offset_m - other.lap.offset_m
    sighting.gap_m = wrapped(other.lap.station_m - car.lap.station_m, lap_m)
    sighting.speed_ms = other.vx * road.along_x + other.vy * road.along_y
    sighting.level_m = (car.length_m + other.length_m) / 2
    mean_width_m = (car.width_m + other.width_m) / 2
    sighting.touching_m = mean_width_m + (other.length_m - other.width_m) * _BROADSIDE_SHARE * broadside
    sighting.stranded = sighting.speed_ms < least(STOPPED_MS, _least_getaway_ms(car))


@inline
def _least_getaway_ms(car: Car) -> float:
    """The least speed that any car should have by now."""
    return _PULLING_AWAY_MS2 * (car.time_s - _REACTION_S)


@inline
def _judge_pace(sighting: Sighting, car: Car, own_ms: float) -> None:
    """`own_ms` is the speed that the pilot would have where the other car is."""
    if car.time_s < GETAWAY_S:
        pace = (sighting.speed_ms + _GETAWAY_BIAS_MS) / (car.speed_ms + _GETAWAY_BIAS_MS)
    else:
        pace = most(sighting.speed_ms, 0.0) / own_ms
    smoothed = sighting.pace + (pace - sighting.pace) * (THINK_EVERY * DT / JUDGING_PACE_S)
    sighting.pace = least(smoothed, pace + _MOST_PACE_LAG)
    form = clamp(pace, 1 - _MOST_FORM, 1 + _MOST_FORM)
    sighting.form += (form - sighting.form) * (THINK_EVERY * DT / _JUDGING_FORM_S)


@inline
def _is_in_range(car: Car, other: Car, gap_m: float) -> bool:
    """Whether a car is near enough to matter. A car ahead could stop dead, so it matters from further away."""
    closing_ms = car.speed_ms if gap_m > 0 else other.speed_ms - car.speed_ms
    return abs(gap_m) < WATCH_M + WATCH_S * most(closing_ms, 0.0)


@inline
def _is_in_the_way(car: Car, sighting: Sighting) -> bool:
    is_crawling = sighting.speed_ms < least(_CRAWLING_MS, _least_getaway_ms(car))
    is_in_path = abs(sighting.aside_m) < sighting.touching_m + 2 * _ROUND_ROOM_M
    return is_crawling and is_in_path and not sighting.queuing and 0 < sighting.gap_m < WATCH_M


@inline
def is_going_round(car: Car, pilot: Pilot) -> bool:
    return pilot.blocked_m > 0 and car.speed_ms < _GOING_ROUND_MS


@inline
def _way_round_m(sighting: Sighting, guide: Guide) -> float:
    """The offset for going round a crawling car: on the present side if there is room. A lane would swing about."""
    at = guide[sighting.sample]
    berth_m = sighting.touching_m + _ROUND_ROOM_M
    left_m, right_m = sighting.offset_m + berth_m, sighting.offset_m - berth_m
    left_spare_m, right_spare_m = at.highest_m - left_m, right_m - at.lowest_m
    goes_left = sighting.aside_m > 0 if least(left_spare_m, right_spare_m) > 0 else left_spare_m > right_spare_m
    return clamp(left_m if goes_left else right_m, at.lowest_m, at.highest_m)


@inline
def _make_room_to_escape(pilot: Pilot, sighting: Sighting, guide: Guide) -> None:
    """Allow as much of the verge as the pilot will need if a car alongside moves over as expected."""
    on_left = sighting.aside_m > 0
    if abs(sighting.aside_m) > BESIDE_SHARE * sighting.touching_m:
        taken_m = expected_squeeze(guide, sighting.sample, on_left, sighting.speed_ms, pilot.genes)  # in a second
        room_m = room_beside(guide[sighting.sample], sighting.offset_m, on_left)
        short_m = sighting.touching_m + DOOR_MARGIN_M + taken_m - room_m
        pilot.escape_m = most(pilot.escape_m, min(short_m, _ESCAPE_PER_M_EXPECTED * taken_m, ESCAPE_M))


@inline
def _is_queuing(seen: Array[Sighting], j: int) -> bool:
    """Whether car `j` is close behind another. A standing car is not queuing behind a car that has just passed it."""
    is_standing = seen[j].stranded and seen[j].speed_ms < _STANDING_MS
    is_queuing = False
    for other in seen:
        ahead_m = other.gap_m - seen[j].gap_m
        has_got_round = is_standing & (other.speed_ms > _STANDING_MS)
        is_queuing |= (ahead_m > _QUEUE_FROM_M) & (ahead_m < _QUEUE_TO_M) & (not has_got_round)
    return is_queuing
