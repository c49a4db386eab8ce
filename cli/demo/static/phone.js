// The chat: keeps the bubbles in step with the server, and sends what is typed or tapped.

import { post } from "./api.js";
import { drawMessage } from "./bubble.js";
import { byId, element, flasher } from "./dom.js";
import { commandButton } from "./markup.js";

const ACTIVITIES = {
  typing: "typing…",
  upload_photo: "sending a photo…",
  upload_document: "sending a file…",
};
const toast = flasher(byId("toast"), 3000);
const drawn = new Map();
let replyingTo = null;

export function showChat({ messages, commands, activity }) {
  const newest = messages.at(-1);
  const arrived = newest && !drawn.has(newest.id);
  for (const message of messages) {
    place(message, messages.find(({ id }) => id === message.replyTo));
  }
  if (arrived) {
    byId("chat").scrollTop = 0; // The column is reversed: this is its foot.
    if (newest.forceReply) replyTo(newest);
  }
  byId("activity").textContent = ACTIVITIES[activity] ?? "bot";
  byId("commands").replaceChildren(...Object.entries(commands).map(menuItem));
}

export function connectPhone() {
  byId("composer").onsubmit = async (event) => {
    event.preventDefault();
    const text = byId("input").value.trim();
    if (!text) return;
    const quoted = replyingTo;
    byId("input").value = "";
    if (!(await say(text, quoted))) {
      byId("input").value ||= text;
      replyTo(quoted);
    }
  };
  byId("cancel-reply").onclick = () => replyTo(null);
  document.addEventListener("click", ({ target }) => {
    const command = target.closest("[data-command]")?.dataset.command;
    if (command) say(command, null);
    showMenu(target === byId("menu") && byId("commands").hidden);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") showMenu(false);
  });
}

/** Leaves an unchanged message alone, so that its open quotes stay open. */
function place(message, quoted) {
  const look = JSON.stringify(message);
  const old = drawn.get(message.id);
  if (old?.look === look) return;
  const node = drawMessage(message, quoted, { onTap: tap, onReply: replyTo });
  if (old) old.node.replaceWith(node);
  else byId("messages").append(node);
  drawn.set(message.id, { look, node });
}

function menuItem([name, description]) {
  const command = `/${name}`;
  return commandButton(command, {}, element("b", {}, command), element("span", {}, description));
}

function showMenu(open) {
  byId("commands").hidden = !open;
  byId("menu").ariaExpanded = open;
}

function replyTo(message) {
  replyingTo = message;
  byId("replying").hidden = !message;
  byId("replying-to").textContent = message?.text ?? "";
  byId("input").placeholder = message?.placeholder || "Message";
  if (message) byId("input").focus();
}

async function say(text, quoted) {
  replyTo(null);
  try {
    await post("say", { text, reply_to: quoted?.id });
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  }
}

async function tap(message, data) {
  try {
    toast((await post("tap", { message, data })).notice);
  } catch (error) {
    toast(error.message);
  }
}
