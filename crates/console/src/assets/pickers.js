// Choosing from a list that follows what is typed.

import { changed, fill, find, findAll, load, on } from "./dom.js";

function offer(box, isOpen) {
  const list = box.nextElementSibling;
  list.hidden = !isOpen;
  box.ariaExpanded = String(isOpen);
  highlight(box, isOpen ? find("[role=option]", list) : null);
}
function highlight(box, option) {
  for (const it of findAll("[role=option]", box.nextElementSibling)) it.ariaSelected = String(it === option);
  box.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}
function choose(option) {
  const picker = option.closest(".picker");
  const box = find("[role=combobox]", picker);
  const chip = find("template", option).content.firstElementChild.cloneNode(true);
  const isReplaced = (other) => !("many" in picker.dataset) || other.control.value === chip.firstElementChild.value;
  for (const other of findAll(".chip", picker).filter(isReplaced)) other.remove();
  box.before(chip);
  box.value = "";
  offer(box, false);
  changed(box.form);
}
function search(box) {
  const url = new URL(box.parentElement.dataset.source, location.href);
  url.searchParams.set("name", box.name);
  url.searchParams.set("q", box.value);
  // Enter must not pick from the answer to what was typed before.
  offer(box, false);
  fill(box.nextElementSibling, () => load(url), () => offer(box, document.activeElement === box));
}
on("input", "[role=combobox]", search);
on("click", "[role=combobox]", search);
on("focusout", "[role=combobox]", (box) => offer(box, false));
on("mousedown", "[role=listbox]", (_, event) => event.preventDefault());
on("click", "[role=option]", choose);
on("change", ".chip", (chip) => {
  const { form } = chip.control;
  chip.remove();
  changed(form);
});
on("keydown", "[role=combobox]", (box, event) => {
  if (event.isComposing) return;
  const current = find("[aria-selected=true]", box.nextElementSibling);
  if (event.key === "ArrowDown" && !current) search(box);
  else if (event.key === "ArrowDown") highlight(box, current.nextElementSibling?.id ? current.nextElementSibling : current);
  else if (event.key === "ArrowUp" && current) highlight(box, current.previousElementSibling ?? current);
  else if (event.key === "Enter" && current) choose(current);
  else if (event.key === "Escape" && current) offer(box, false);
  else if (event.key === "Backspace" && !box.value) box.previousElementSibling?.click();
  else return;
  event.preventDefault();
});
