// Shows, hides, works out and marks a form's fields as they are typed.
//
// The rules are the server's, and it is asked once typing pauses. Its answer changes what is around the inputs, never an input.

import { afterPause, encoded, find, findAll, load, on } from "./dom.js";

const RETRY_MS = 3000;

const typedIn = new WeakSet();
const shown = new WeakMap();
let retry;

/** Only if it differs, or a screen reader would read it out again at each pause. */
function show(element, markup) {
  if (!element || (shown.get(element) ?? element.innerHTML) === markup) return;
  shown.set(element, markup);
  element.innerHTML = markup;
}

function mark(field, fault) {
  field.classList.toggle("invalid", fault !== null);
  const error = find(":scope > .error", field);
  if (fault === null) error?.remove();
  else if (!error) field.append(Object.assign(document.createElement("p"), { className: "error", role: "alert", textContent: fault }));
  else if (error.textContent !== fault) error.textContent = fault;
}

function update(field, state, wasRefused) {
  if (state.shown !== null) {
    field.classList.toggle("unshown", !state.shown);
    find(":scope > label", field).classList.toggle("required", state.required);
  }
  show(find(":scope > [data-result]", field), state.result);
  // Half a name is no mistake while its owner is being looked for.
  const isSearching = document.activeElement.matches("[role=combobox]") && document.activeElement.name === field.dataset.name;
  const isEarly = (state.waits && !wasRefused && !typedIn.has(field)) || (isSearching && document.activeElement.value);
  mark(field, isEarly ? null : state.fault);
}

function check(form) {
  clearTimeout(retry);
  form.classList.add("checking");
  const ask = () => load(form.dataset.rules, { method: "POST", body: encoded(form) });
  afterPause(form, ask, (answer) => {
    if (answer === null) {
      retry = setTimeout(check, RETRY_MS, form);
      return;
    }
    const { fields, parts } = JSON.parse(answer);
    for (const field of findAll(".field[data-name]", form)) {
      const state = fields[field.dataset.name];
      if (state) update(field, state, "refused" in form.dataset);
    }
    for (const [id, markup] of Object.entries(parts)) show(document.getElementById(id), markup);
    form.classList.remove("checking");
  });
}

on("input", "form[data-rules]", (form, event) => {
  const field = event.target.closest(".field[data-name]");
  if (field) typedIn.add(field);
  // A comment or a title is nothing to the rules.
  if (field || event.target === form) check(form);
});
on("focusout", "form[data-rules] [role=combobox]", (box) => box.value && check(box.form));
