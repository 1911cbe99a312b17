// Uploads files as they are chosen. Each shows its progress, and then becomes part of the form.

import { changed, find, on } from "./dom.js";

const RETRIES = 5;
const RETRY_MS = 2000;

// One at a time, which keeps within a person's share of the gateway however many they choose.
let queue = Promise.resolve();

function send(url, file, progress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => Object.assign(progress, { max: total, value: loaded });
    request.onloadend = () => resolve(request);
    request.open("POST", url);
    request.send(file);
  });
}

async function upload(input, file, line) {
  const { form, dataset } = input;
  const [progress, error] = [find("progress", line), find(".error", line)];
  const fail = (text) => {
    progress.hidden = true;
    error.textContent = text;
  };
  if (file.size > Number(dataset.limit)) return fail(dataset.tooLarge);
  const url = `/files?${new URLSearchParams({ name: file.name, field: dataset.field, author: form.elements.author.value })}`;
  for (let retries = RETRIES; line.isConnected; retries--) {
    const answer = await send(url, file, progress);
    if (answer.status === 200) {
      if (line.isConnected) line.outerHTML = answer.responseText;
      return changed(form);
    }
    const isReason = answer.getResponseHeader("content-type")?.startsWith("text/plain") && answer.responseText;
    if (retries === 0 || ![429, 503].includes(answer.status)) return fail(isReason ? answer.responseText : dataset.failed);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

on("change", ".attach [type=file]", (input) => {
  const box = input.closest(".attach");
  const list = find(".files", box);
  for (const file of input.files) {
    const line = find("template", box).content.firstElementChild.cloneNode(true);
    find("bdi", line).textContent = file.name;
    if (input.multiple) list.append(line);
    else list.replaceChildren(line);
    queue = queue.then(() => upload(input, file, line));
  }
  input.value = "";
});
