// Turns a message's tree into DOM. Only the tags named here survive; others leave their text.

import { element } from "./dom.js";

const STYLES = new Map(Object.entries({
  b: "b", strong: "b", i: "i", em: "i", u: "u", ins: "u", s: "s", strike: "s", del: "s",
  code: "code", pre: "pre", blockquote: "blockquote",
}));
const BLOCKS = new Set(["blockquote", "pre"]);
const LITERAL = new Set(["a", "code", "pre"]);
const COMMAND = /(?<![\p{L}\p{N}_/<>])(\/\w{1,64}(?:@\w+)?)(?![\p{L}\p{N}_/<>])/u;

export function render(nodes, literal = false) {
  return nodes.flatMap((node, index) => {
    if (typeof node !== "string") return [renderElement(node, literal)];
    // A block already ends its line.
    const text = BLOCKS.has(nodes[index - 1]?.tag) ? node.replace(/^\n/, "") : node;
    return literal ? [text] : withCommands(text);
  });
}

/** A link if the address is a web address, and otherwise only its text. */
export function link(address, ...children) {
  if (!/^https?:\/\//i.test(address)) return element("span", {}, ...children);
  const properties = { href: address, title: address, target: "_blank", rel: "noreferrer" };
  return element("a", properties, ...children);
}

export function commandButton(command, properties, ...children) {
  const button = element("button", { type: "button", ...properties }, ...children);
  button.dataset.command = command;
  return button;
}

function renderElement({ tag, attributes, children }, literal) {
  const content = render(children, literal || LITERAL.has(tag));
  if (attributes.class === "language-diff") return colouredDiff(children.join(""));
  if (tag === "a") return link(attributes.href ?? "", ...content);
  if (tag === "blockquote" && "expandable" in attributes) return foldedQuote(content);
  if (tag === "span" || tag === "tg-spoiler") {
    return element("span", { className: "spoiler", tabIndex: 0 }, ...content);
  }
  return element(STYLES.get(tag) ?? "span", {}, ...content);
}

function colouredDiff(text) {
  const classes = { "+": "added", "-": "removed" };
  const line = (words) => element("span", { className: classes[words[0]] ?? "" }, words);
  return element("code", { className: "diff" }, ...text.split("\n").map(line));
}

function withCommands(text) {
  return text.split(COMMAND).map((part, index) =>
    index % 2 ? commandButton(part, { className: "command" }, part) : part);
}

function foldedQuote(content) {
  const properties = { className: "expandable", role: "button", tabIndex: 0, ariaExpanded: false };
  const quote = element("blockquote", properties, element("div", {}, ...content));
  const toggle = () => { quote.ariaExpanded = quote.ariaExpanded === "false"; };
  quote.onclick = (event) => { if (!event.target.closest("a, button")) toggle(); };
  quote.onkeydown = (event) => {
    if (event.target !== quote || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    toggle();
  };
  return quote;
}
