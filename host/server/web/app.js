// Shows the lobby list, a lobby (#lobby=ID) or the replay (#tick=N).
/** @import { About } from './types.js' */
import { showList } from './list.js';
import { showMatch } from './match.js';
import { call, complain, element, write } from './page.js';

/** @type {About} */
const about = await call('GET', 'about');
element('token-field').hidden = !about.needs_token || Boolean(about.replay);
element('brains').append(...about.brains.map((name) => new Option(name)));

let leaving = new AbortController();

function route() {
  leaving.abort();
  leaving = new AbortController();
  const wanted = new URLSearchParams(location.hash.slice(1));
  const lobby = wanted.get('lobby');
  const watching = Boolean(lobby || about.replay);
  element('list').hidden = watching;
  element('match').hidden = !watching;
  write(element('where'), about.replay ? 'Replay' : lobby ? `Lobby ${lobby}` : 'Lobbies');
  try {
    if (watching) showMatch(about, lobby ?? '', Number(wanted.get('tick')), leaving.signal);
    else showList(about, leaving.signal);
  } catch (problem) {
    complain(`The match cannot be drawn; it needs WebGL. ${problem}`);
  }
}

addEventListener('hashchange', route);
route();
