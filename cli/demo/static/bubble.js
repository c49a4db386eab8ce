// Draws one message.

import { element } from "./dom.js";
import { link, render } from "./markup.js";

const CLOCK = new Intl.DateTimeFormat([], { timeStyle: "short" });

export function drawMessage(message, quoted, { onTap, onReply }) {
  const reply = message.fromBot
    ? element("button", { type: "button", className: "reply", onclick: () => onReply(message) }, "Reply")
    : "";
  const bubble = element(
    "div",
    { className: "bubble" },
    message.forwardedFrom ? element("small", { className: "forwarded" }, `Forwarded from ${message.forwardedFrom}`) : "",
    quoted ? element("span", { className: "quoted" }, quoted.text) : "",
    attachment(message),
    ...render(message.nodes),
    element("footer", {}, reply, element("time", {}, CLOCK.format(message.date * 1000))),
  );
  const className = message.fromBot ? "message" : "message own";
  return element("article", { className }, bubble, keyboard(message, onTap));
}

function attachment({ id, kind, fileName, fileSize }) {
  const href = `/files/${id}`;
  switch (kind) {
    case "photo":
      return element("a", { href, target: "_blank" }, element("img", { src: href, alt: "Photo" }));
    case "document":
      return element(
        "a",
        { className: "document", href, download: fileName },
        element("b", {}, fileName),
        element("small", {}, fileSize < 1024 ? `${fileSize} B` : `${Math.round(fileSize / 1024)} KB`),
      );
    case "sticker":
      return element("i", {}, "Sticker");
    default:
      return "";
  }
}

function keyboard({ id, buttons }, onTap) {
  if (!buttons.length) return "";
  const rows = buttons.map((row) => element("div", {}, ...row.map((b) => key(id, b, onTap))));
  return element("div", { className: "keyboard" }, ...rows);
}

function copyKey(className, text, copies) {
  const button = element("button", { type: "button", className, title: copies }, text);
  button.onclick = async () => {
    await navigator.clipboard.writeText(copies);
    button.textContent = "Copied";
  };
  return button;
}

function key(messageId, { text, data, style, url, copies }, onTap) {
  const className = `key ${style ?? ""}`;
  if (copies) return copyKey(className, text, copies);
  if (data === null) return Object.assign(link(url ?? "", text), { className });
  const button = element("button", { type: "button", className }, text);
  button.onclick = async () => {
    button.ariaBusy = true;
    await onTap(messageId, data);
    button.ariaBusy = false;
  };
  return button;
}
