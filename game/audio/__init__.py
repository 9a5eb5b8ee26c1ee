"""All sound, synthesised as the game runs. It only reads state. See docs/sound.md.

    audio = Audio()      # on the loading screen, from any thread: compiles the mixer and makes the samples
    audio.open()         # on the main thread. With no device it returns False, and all else works silently
    audio.set_volumes(master=0.8, engines=1.0, effects=1.0, music=0.6)       # each from 0 to 1
    audio.play_music("menu")                 # or "race", or None. Asking for what is playing changes nothing
    audio.hear(race.cars, race.models, [0], race.time_s)     # once a frame, while the cars should be heard
    audio.play("select")                     # any name in `effects.EFFECTS`
    audio.play("shot", at=(x, y))            # placed in the world, for the listeners of the last `hear`
    audio.close()

`hear` takes an array of `physics.records.Car` and the indices of the cars that listen: one, or two on a split screen.
From those it makes engines, gear changes, tyres, impacts and landings, and from the race's clock, if given, the start
lights. To pause or leave a race, stop calling it: the cars fade out by themselves.

A replay can pass a zeroed array with only `active`, `x`, `y` and `speed_ms` set; revs and gears then follow the speed.
It sounds truer with `rpm`, `gear`, `controls.throttle`, `vx`, `vy`, `impact_ms`, `support_n`, and the wheels'
`skid_ms`, `surface` and `load_n`.
"""

from game.audio.audio import Audio

__all__ = ["Audio"]
