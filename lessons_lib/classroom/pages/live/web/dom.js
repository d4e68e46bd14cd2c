// What the other parts share. `lesson` is the data that __init__.py puts in the page.

const lesson = JSON.parse(document.getElementById("live-data").textContent), { words } = lesson;

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const add = (parent, tag, properties) => parent.appendChild(element(tag, properties));

const addButton = (parent, textContent, onclick, className = "") =>
  add(parent, "button", { type: "button", textContent, onclick, className });

// The second tap of a double tap would undo a reset, or download twice.
const firstTapOnly = (act) => (event) => event.detail < 2 && act();

const statusLine = document.getElementById("live-status");

// The one line about Python. Its state is also on <html>, as data-python.
function tell(state, text) {
  document.documentElement.dataset.python = state;
  if (text !== undefined) statusLine.textContent = text;
}
