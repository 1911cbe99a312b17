// What the other scripts share.

const TYPING_PAUSE_MS = 250;

export const find = (selector, within = document) => within.querySelector(selector);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** The body of a good answer, or null. */
export async function load(url, options) {
  try {
    const response = await fetch(url, options);
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}

/** Fills an element from the server once typing pauses. A slow answer never replaces a newer one. */
const fills = new WeakMap();
export function fill(element, request, then) {
  clearTimeout(fills.get(element));
  const turn = setTimeout(async () => {
    const markup = await request();
    if (markup === null || fills.get(element) !== turn) return;
    element.innerHTML = markup;
    then?.();
  }, TYPING_PAUSE_MS);
  fills.set(element, turn);
}

/** Says that a script has changed a form, as typing in it would. */
export function changed(form) {
  form.dispatchEvent(new Event("input", { bubbles: true }));
}

export const encoded = (form) => new URLSearchParams(new FormData(form));
