// The panel beside the phone: the steps, the draft form and the skill file.

import { post } from "./api.js";
import { byId, element, flasher } from "./dom.js";

const flash = flasher(byId("notice"), 9000);
let shown = "";
let busy = false;

export function showGuide(guide) {
  const look = JSON.stringify(guide);
  if (look === shown) return;
  shown = look;
  const current = guide.steps.find((step) => !step.done);
  byId("today").textContent = guide.today;
  byId("steps").replaceChildren(...guide.steps.map((step) => drawStep(step, step === current)));
  byId("skill-name").textContent = guide.skill_name;
  byId("skill-text").textContent = guide.skill_text;
  // A default value gives way to whatever the visitor has typed.
  byId("request").defaultValue = guide.sample_request;
  byId("reply").defaultValue = guide.sample_reply;
}

export function connectGuide() {
  byId("draft").onsubmit = (event) => {
    event.preventDefault();
    change("draft", { request: byId("request").value, reply: byId("reply").value });
  };
  document.addEventListener("click", ({ target }) => {
    const action = target.closest("[data-action]")?.dataset.action;
    if (action) change("act", { action });
  });
}

export function notify(sentence, { failed = false } = {}) {
  byId("notice").classList.toggle("failed", failed);
  flash(sentence);
}

function drawStep({ title, text, done, action, button }, isCurrent) {
  const properties = { className: done ? "done" : "", ariaCurrent: isCurrent ? "step" : null };
  const item = element("li", properties, element("h3", {}, title), element("p", {}, text));
  if (action && !done) {
    const control = element("button", { className: "action", disabled: busy }, button ?? title);
    control.dataset.action = action;
    item.append(control);
  }
  return item;
}

async function change(path, content) {
  setBusy(true);
  notify("Working…");
  try {
    notify((await post(path, content)).notice);
  } catch (error) {
    notify(error.message, { failed: true });
  } finally {
    setBusy(false);
  }
}

function setBusy(value) {
  busy = value;
  for (const button of document.querySelectorAll(".action")) button.disabled = busy;
}
