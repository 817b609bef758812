// Joins the socket, the scene and the panels of one lobby or replay.
/** @import { About, Incoming } from './types.js' */
import { CostChart } from './chart.js';
import { Driver } from './driver.js';
import { drawHud } from './hud.js';
import { complain, element, write } from './page.js';
import { Stage } from './scene/stage.js';
import { SeatPanel } from './seats.js';
import { Timeline } from './timeline.js';
import { Transport } from './transport.js';

const reconnectMs = 1000;

/** One WebGL context serves every visit. @type {Stage|undefined} */
let sharedStage;

/** @param {About} about @param {string} lobby @param {number} firstTick of a replay @param {AbortSignal} signal */
export function showMatch(about, lobby, firstTick, signal) {
  const stage = sharedStage ??= new Stage(about);
  const timeline = new Timeline();
  const chart = new CostChart();
  /** @type {WebSocket} */
  let socket;
  /** @param {object} message */
  const send = (message) => { if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message)); };
  /** @param {number} seat −1 for the overview */
  const follow = (seat) => {
    stage.camera.seat = seat;
    seats.mark(seat);
    write(element('camera'), seat < 0 ? 'Chase camera' : 'Overview');
  };
  const seats = new SeatPanel(lobby, !about.replay, follow);
  const driver = about.replay ? null : new Driver(lobby, send, signal);
  const transport = about.replay ? new Transport(about.replay, send, signal) : null;
  element('player').hidden = element('cost').hidden = !driver;
  follow(-1);

  /** @param {Incoming} message */
  function hear(message) {
    if (message.type === 'frame') {
      timeline.add(message, performance.now());
      chart.add(message.cost_us);
      transport?.show(message.tick);
    } else if (message.type === 'status') {
      seats.show(message.seats, driver?.seat ?? -1);
      stage.names = message.seats.map((seat) => seat.brain);
      element('player').hidden = !driver || message.join === 'off';
      element('match').dataset.paused = String(message.paused);
    } else if (message.type === 'error') {
      complain(message.error);
    } else {
      driver?.hear(message);
      follow(driver?.seat ?? -1);
    }
  }

  function connect() {
    if (signal.aborted) return;
    const path = about.replay ? `v1/replay/live?tick=${firstTick}` : `v1/lobbies/${encodeURIComponent(lobby)}/live`;
    socket = new WebSocket(new URL(path, location.href).href.replace(/^http/, 'ws'));
    socket.onopen = () => driver?.resume();
    socket.onmessage = (event) => hear(JSON.parse(event.data));
    socket.onclose = () => {
      if (signal.aborted) return;
      complain('The match is over, or the server has gone. Trying again…');
      setTimeout(connect, reconnectMs);
    };
  }

  const toggleCamera = () => follow(stage.camera.seat < 0 ? Math.max(driver?.seat ?? 0, 0) : -1);
  element('camera').addEventListener('click', () => { toggleCamera(); element('camera').blur(); }, { signal });
  addEventListener('keydown', (event) => {
    if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
    if (event.code === 'KeyC') toggleCamera();
    if (event.code === 'KeyB') stage.camera.onBall = !stage.camera.onBall;
  }, { signal });
  signal.addEventListener('abort', () => socket.close());
  connect();

  requestAnimationFrame(function draw() {
    if (signal.aborted) return;
    const moment = timeline.at(performance.now());
    if (moment) {
      stage.draw(moment);
      drawHud(moment.frame, stage.camera.seat);
      chart.draw();
    }
    requestAnimationFrame(draw);
  });
}
