from ai.bots.controller import Bots
from physics.world import World

SLOW_BOT = """
import time
from ai.bots import Controls

def drive(senses):
    time.sleep(1)
    return Controls(throttle=1)
"""


def test_a_bot_can_be_retired_while_it_is_thinking(small, road, tmp_path):
    path = tmp_path / "slow.py"
    path.write_text(SLOW_BOT)
    world = World(small, road, 1)
    world.start(0, 0.0)
    bots = Bots(world, {0: path}, seed=0)
    assert not bots.are_ready(within_s=0)
    bots.release(0)
    bots.drive()
    assert world.controls(0).throttle == 0
    assert not bots.faults
