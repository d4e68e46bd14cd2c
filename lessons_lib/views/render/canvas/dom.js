// Small helpers for the other parts.

const clamp = (x, low, high) => Math.min(high, Math.max(low, x));

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const part = (parent, name, tag = "div") => element(parent, tag, { className: `hp-${name}` });

const button = (parent, text, onclick) =>
  element(parent, "button", { type: "button", textContent: text, onclick });

// Without this, JupyterLab takes the keys as commands of its own.
const keepKeys = (node) => { node.dataset.lmSuppressShortcuts = "true"; };

function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function download(name, base64) {
  const href = URL.createObjectURL(new Blob([bytesOf(base64)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
