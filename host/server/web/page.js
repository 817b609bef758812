// What every part of the page uses. Names from the server only ever reach it as textContent.

/** @param {string} id @returns {HTMLElement} */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id @returns {HTMLInputElement} */
export const field = (id) => /** @type {HTMLInputElement} */ (element(id));

/** @param {string} id a template's @returns {HTMLElement} */
export function stamp(id) {
  const template = /** @type {HTMLTemplateElement} */ (element(id));
  return /** @type {HTMLElement} */ (template.content.firstElementChild?.cloneNode(true));
}

/** @param {?Element} node @param {string|number} text */
export function write(node, text) {
  if (node && node.textContent !== String(text)) node.textContent = String(text);
}

/** @param {number} seconds @returns {string} */
export function clockText(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

let toastTimer = 0;

/** @param {string|Error} problem */
export function complain(problem) {
  const toast = element('toast');
  write(toast, problem instanceof Error ? problem.message : problem);
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { toast.hidden = true; }, 6000);
}

/**
 * Calls the HTTP API, and throws its refusal.
 * @template Answer
 * @param {string} method @param {string} path @param {object} [body]
 * @returns {Promise<Answer>}
 */
export async function call(method, path, body) {
  const response = await fetch(`v1/${path}`, {
    method, body: JSON.stringify(body),
    headers: { 'Content-Type': 'application/json', Authorization: `Bearer ${field('token').value}` },
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
