"""A GameBots client that chases the ball, and stops once it has touched it a few times.

    dugout serve --gamebots 3000
    python3 chase.py 3000 [TOUCHES]
"""
import math
import re
import socket
import sys

port, touches_left = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 10
server = socket.create_connection(("127.0.0.1", port))
server.sendall(b"READY\r\nINIT {Name Chaser}\r\n")
seen: dict[str, dict[str, str]] = {}
for line in server.makefile(encoding="utf-8"):
    kind = line.split()[0]
    seen[kind] = dict(re.findall(r"\{(\S+) ([^}]*)\}", line))
    if kind == "ERR":
        sys.exit(line)
    if kind == "TOUCH" and seen[kind]["Id"] == seen["INITED"]["Id"]:
        print("touched the ball at", seen[kind]["Location"], flush=True)
        touches_left -= 1
        if touches_left == 0:
            break
    if kind == "END":
        x, y, _ = map(float, seen["SLF"]["Location"].split(","))
        ball_x, ball_y, _ = map(float, seen["BALL"]["Location"].split(","))
        yaw = int(seen["SLF"]["Rotation"].split(",")[1]) * math.tau / 65535
        angle = math.remainder(math.atan2(ball_y - y, ball_x - x) - yaw, math.tau)
        server.sendall(f"DRIVE {{Throttle 1}} {{Steer {3 * angle:.3f}}} {{Boost {abs(angle) < 0.3}}}\r\n".encode())
