// Strings only ever become text nodes: nothing on this page is built from HTML source.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Returns a function that shows a sentence in the node for a while. */
export function flasher(node, milliseconds) {
  let timer;
  return (sentence) => {
    node.textContent = sentence;
    clearTimeout(timer);
    timer = setTimeout(() => node.replaceChildren(), milliseconds);
  };
}
