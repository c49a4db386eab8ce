// The panel beside the phone: the steps, the two forms and the skill file.

import { post } from "./api.js";
import { byId, element, flasher } from "./dom.js";

const flash = flasher(byId("notice"), 5000);
let shown = "";
let busy = false;

export function showGuide(guide) {
  const look = JSON.stringify(guide);
  if (look === shown) return;
  shown = look;
  const current = guide.steps.find((step) => !step.done);
  byId("today").textContent = guide.today;
  byId("steps").replaceChildren(...guide.steps.map((step) => drawStep(step, step === current)));
  byId("coach").replaceChildren(current ? coach(current, guide.steps) : ending(guide.ending));
  byId("ending").replaceChildren(current ? "" : ending(guide.ending));
  byId("skill-name").textContent = guide.skill_name;
  byId("skill-text").textContent = guide.skill_text;
  // A default value gives way to whatever the visitor has typed.
  byId("request").defaultValue = guide.sample_request;
  byId("reply").defaultValue = guide.sample_reply;
  byId("sender").defaultValue = guide.sample_sender;
  byId("answer").defaultValue = guide.sample_answer;
}

export function connectGuide() {
  byId("draft").onsubmit = (event) => {
    event.preventDefault();
    change("draft", { request: byId("request").value, reply: byId("reply").value });
  };
  byId("forward").onsubmit = (event) => {
    event.preventDefault();
    change("say", { text: byId("answer").value, forwarded_from: byId("sender").value });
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
  if (action && !done) item.append(control(action, button ?? title));
  return item;
}

/** On a narrow screen the steps are out of sight, so the current one also stands above the chat. */
function coach(step, steps) {
  const { title, text, action, button } = step;
  const heading = element("b", {}, `${steps.indexOf(step) + 1}/${steps.length} ${title}. `);
  return element("div", {}, element("p", {}, heading, text), action ? control(action, button ?? title) : "");
}

function ending(text) {
  return element("div", {}, element("p", {}, text), control("restart", "Start again"));
}

function control(action, text) {
  const button = element("button", { className: "action", disabled: busy }, text);
  button.dataset.action = action;
  return button;
}

async function change(path, content) {
  setBusy(true);
  notify("Working…");
  try {
    notify((await post(path, content)).notice ?? "");
    document.querySelector(".phone").scrollIntoView({ block: "nearest" });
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
