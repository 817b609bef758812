/** @import { About, Lobby } from './types.js' */
import { call, clockText, complain, element, stamp, write } from './page.js';

const refreshMs = 1000;
const maxAbilities = 8;

/** Keeps the list of lobbies up to date. @param {About} about @param {AbortSignal} signal */
export function showList(about, signal) {
  const form = /** @type {HTMLFormElement} */ (element('open'));
  form.hidden = !about.can_open;
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    open(new FormData(form), about).catch(complain);
  }, { signal });
  const refresh = () => call('GET', 'lobbies').then(draw, complain);
  const timer = setInterval(refresh, refreshMs);
  signal.addEventListener('abort', () => clearInterval(timer));
  refresh();
}

/** @param {FormData} form @param {About} about */
async function open(form, about) {
  /** @type {Lobby} */
  const lobby = await call('POST', 'lobbies', {
    blue: String(form.get('blue')).split(','), orange: String(form.get('orange')).split(','), size: form.get('size'),
    abilities: form.has('abilities') ? about.abilities.slice(-maxAbilities) : [],
  });
  location.hash = `lobby=${lobby.id}`;
}

/** @param {Lobby[]} lobbies */
function draw(lobbies) {
  const grid = element('lobbies');
  element('no-lobbies').hidden = lobbies.length > 0;
  while (grid.children.length > lobbies.length) grid.lastElementChild?.remove();
  lobbies.forEach((lobby, i) => {
    const card = grid.children[i] ?? grid.appendChild(stamp('lobby-card'));
    card.setAttribute('href', `#lobby=${encodeURIComponent(lobby.id)}`);
    write(card.querySelector('.id'), `Lobby ${lobby.id}`);
    write(card.querySelector('.clock'), lobby.paused ? 'paused' : clockText(lobby.clock));
    ['blue', 'orange'].forEach((team, side) => {
      write(card.querySelector(`.team.${team}`), lobby.seats.filter((seat) => seat.team === team).map((seat) => seat.brain).join(', '));
      write(card.querySelector(`.goals.${team}`), lobby.score[side]);
    });
  });
}
