// What the other parts share. `lesson` is the data that __init__.py puts in the page.

const lesson = JSON.parse(document.getElementById("live-data").textContent), { words } = lesson;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const addButton = (parent, textContent, onclick, className = "") =>
  add(parent, "button", { type: "button", textContent, onclick, className });

const addNote = (parent, textContent) => add(parent, "p", { className: "note", textContent });

// The one line about Python. Its state is also on <html>, as data-python.
function tell(state, text) {
  const line = document.getElementById("live-status") ?? document.createElement("p");
  document.documentElement.dataset.python = state;
  if (text !== undefined) line.textContent = text;
  return line;
}
