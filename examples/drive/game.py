"""A flat little game in metres, with y up, whose cars are driven by `dugout drive`.

    python3 game.py [PATH-TO-DUGOUT]
"""
import json
import math
import subprocess
import sys

TICK_HZ, SPEED, TURN, REACH = 60, 14.0, 2.5, 2.0  # a second, m/s, rad/s, m
WORLD = {"uu_per_unit": 100, "up": "+y", "blue_attacks": "+z", "tick_hz": TICK_HZ, "no_pads": True}

dugout = subprocess.Popen([*(sys.argv[1:] or ["dugout"]), "drive"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def ask(message: dict) -> dict:
    print(json.dumps(message), file=dugout.stdin, flush=True)
    answer = json.loads(dugout.stdout.readline())
    if "error" in answer:
        sys.exit(answer["error"])
    return answer


ask({"blue": ["scripted"], "orange": ["scripted"], "world": WORLD})
ball = {"pos": [0, 0.93, 0], "vel": [0, 0, 0]}
cars = [{"pos": [5, 0.17, -30 * side], "forward": [0, 0, side], "up": [0, 1, 0], "on_ground": True} for side in (1, -1)]
kicks = 0
for tick in range(20 * TICK_HZ):
    if tick == 10 * TICK_HZ:
        print("seat 1 is now", ask({"seat": 1, "brain": "tier=B"})["brain"])
    controls = ask({"tick": tick, "state": {"ball": ball, "cars": cars}})["controls"]
    for car, (throttle, steer, *_) in zip(cars, controls):
        heading = math.atan2(car["forward"][0], car["forward"][2]) + steer * TURN / TICK_HZ
        car["forward"] = [math.sin(heading), 0, math.cos(heading)]
        car["vel"] = [throttle * SPEED * part for part in car["forward"]]
        car["pos"] = [p + v / TICK_HZ for p, v in zip(car["pos"], car["vel"])]
        if math.dist(car["pos"], ball["pos"]) < REACH and math.hypot(*ball["vel"]) < SPEED:
            ball["vel"], kicks = [1.5 * SPEED * part for part in car["forward"]], kicks + 1
    ball["vel"] = [-v if abs(p) > 40 and p * v > 0 else 0.99 * v for p, v in zip(ball["pos"], ball["vel"])]
    ball["pos"] = [p + v / TICK_HZ for p, v in zip(ball["pos"], ball["vel"])]
dugout.stdin.close()
dugout.wait()
print(kicks, "kicks")
