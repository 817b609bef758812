// One car in Roblox's studs and axes, which `dugout drive` steers to the ball.
//
//     node game.mjs [PATH-TO-DUGOUT]
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const dugout = spawn(process.argv[2] ?? 'dugout', ['drive', '--size', '1v0', '--world', 'roblox'], { stdio: ['pipe', 'pipe', 'inherit'] });
const answers = createInterface({ input: dugout.stdout })[Symbol.asyncIterator]();

/** @param {object} message @returns {Promise<{controls: number[][]}>} */
async function ask(message) {
  dugout.stdin.write(`${JSON.stringify(message)}\n`);
  const answer = JSON.parse((await answers.next()).value);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

const seconds = 2 / 120; // a frame of two ticks
const speed = 50; // studs/s
const turnRate = 2.5; // rad/s
const ball = { pos: [0, 3.3, 0] };
const car = { pos: [-40, 0.6, 120], vel: [0, 0, 0], forward: [0, 0, -1], up: [0, 1, 0], on_ground: true };
let heading = 0; // to the right of −Z
let tick = 0;
for (; Math.hypot(...car.pos) > 8 && tick < 1200; tick += 2) {
  const { controls: [[throttle, steer]] } = await ask({ tick, state: { ball, cars: [car] } });
  heading += steer * turnRate * seconds;
  car.forward = [Math.sin(heading), 0, -Math.cos(heading)];
  car.vel = car.forward.map((part) => part * throttle * speed);
  car.pos = car.pos.map((part, i) => part + car.vel[i] * seconds);
}
dugout.stdin.end();
console.log(`${tick} ticks to the ball`);
