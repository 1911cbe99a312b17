// Saves a form as it is filled in, and holds it back while it could not arrive.
//
// What the server has yet to acknowledge is in this browser's storage. The next page with that form sends it on.

import { encoded, find, on } from "./dom.js";

const PAUSE_MS = 700;
const RETRY_MS = 5000;
const PATIENCE_MS = 15000;
const UNREACHABLE = [0, 502, 503, 504];

const status = find(".draft");
const form = status?.closest("form");
const key = form && `huiqian-draft ${form.elements.author.value} ${form.elements.subject.value}`;
let timer;
let saving = Promise.resolve();
let isLetThrough = false;
let typedAt = null;

function say(text, isError) {
  status.hidden = false;
  status.classList.toggle("error", isError);
  find("[role=status]", status).textContent = text;
}

/** A browser may forbid its storage, or have filled it. The server's copy must not depend on it. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** One at a time, so that an older state never lands on a newer. Gives the answer's status, or 0 without one. */
function save(draft) {
  saving = saving.then(async () => {
    const body = new URLSearchParams(draft.body);
    // What has had to wait must give way to what was typed elsewhere since.
    const age = Date.now() - draft.at;
    if (age > PATIENCE_MS) body.set("seconds_old", Math.round(age / 1000));
    const sending = fetch("/drafts", { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
    const answer = await sending.catch(() => ({ status: 0 }));
    if (answer.ok) stored((storage) => storage.getItem(key) === JSON.stringify(draft) && storage.removeItem(key));
    return answer.status;
  });
  return saving;
}

function note() {
  const draft = { body: encoded(form).toString(), at: typedAt ?? Date.now() };
  if (typedAt) stored((storage) => storage.setItem(key, JSON.stringify(draft)));
  clearTimeout(timer);
  timer = undefined;
  return draft;
}

async function saveNow() {
  const isSaved = (await save(note())) === 204;
  if (form.ariaBusy) return;
  if (isSaved) say(status.dataset.saved, false);
  else if (!status.classList.contains("error")) say(status.dataset.unsaved, true);
  if (!isSaved) timer ??= setTimeout(saveNow, RETRY_MS);
}

function holdBack(text) {
  form.ariaBusy = null;
  say(text, true);
  status.scrollIntoView({ block: "center" });
}

on("submit", "form[method=post]", async (sent, event) => {
  const wasBusy = sent.ariaBusy;
  sent.ariaBusy = "true";
  if (sent !== form || isLetThrough) return;
  event.preventDefault();
  if (wasBusy) return;
  if (find(".files progress", form) && !event.submitter?.closest(".draft")) return holdBack(status.dataset.uploading);
  if (typedAt) typedAt = Date.now();
  // The browser's own page for a server that is away would take the form's place.
  if (UNREACHABLE.includes(await save(note()))) return holdBack(status.dataset.unsent);
  isLetThrough = true;
  form.requestSubmit(event.submitter);
  isLetThrough = false;
  if (!event.submitter?.formNoValidate && !form.checkValidity()) form.ariaBusy = null;
});

if (form) {
  const untouched = Object.assign(document.createElement("input"), { type: "hidden", name: "untouched", value: "1" });
  form.append(untouched);
  form.addEventListener("input", () => {
    untouched.remove();
    typedAt = Date.now();
    note();
    timer = setTimeout(saveNow, PAUSE_MS);
  });
  // A phone may end a page that is out of sight without another word.
  document.addEventListener("visibilitychange", () => timer && saveNow());
  const unsaved = stored((storage) => JSON.parse(storage.getItem(key)));
  if (unsaved) {
    form.inert = true;
    save(unsaved).then((answer) => {
      if (answer === 204) location.reload();
      else form.inert = false;
    });
  }
}

// A page that the browser has kept shows what was typed before it was sent, under a key that is spent.
addEventListener("pageshow", (event) => event.persisted && location.reload());
if (find("[data-posted]")) history.replaceState(null, "", location.href);
