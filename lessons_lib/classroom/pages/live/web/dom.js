// What the other parts share. `lesson` is the data that __init__.py puts in the page.

const lesson = JSON.parse(document.getElementById("live-data").textContent), { words } = lesson;

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const add = (parent, tag, properties) => parent.appendChild(element(tag, properties));

// The second tap of a double tap does nothing: it would undo a reset, or download twice.
const addButton = (parent, textContent, act, className = "") =>
  add(parent, "button", { type: "button", textContent, className, onclick: (event) => event.detail < 2 && act() });

const statusLine = document.getElementById("live-status");

// The one line about Python. Its state is also on <html>, as data-python.
function tell(state, text) {
  document.documentElement.dataset.python = state;
  if (text !== undefined) statusLine.textContent = text;
}
