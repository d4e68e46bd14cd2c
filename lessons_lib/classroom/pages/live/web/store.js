// What the browser keeps for the student. Every tab shares it, so each change starts from a fresh read.
//
//   hyperplane-lessons:edits:LANGUAGE/NAME   {version: 1, edits: [{original, nth, label, text, ran}]}
//   hyperplane-lessons:passed                {version: 1, passed: ["01a", ...]}
//
// `original` is the lesson's text of the cell, `nth` counts the cells with that text, and `label` is
// from plan.py. `text` is hers, and `ran` is the last text that ran to its end.

const VERSION = 1, PREFIX = "hyperplane-lessons:";
const EDITS = `${PREFIX}edits:${lesson.language}/${lesson.name}`;

// The list under a key. Throws if storage is denied, or holds what this page must not overwrite.
function storedList(key, field) {
  const stored = JSON.parse(localStorage.getItem(key)) ?? { version: VERSION, [field]: [] };
  if (stored.version !== VERSION || !Array.isArray(stored[field])) throw new Error(`Cannot read ${key}`);
  return stored[field];
}

function storeList(key, field, list) {
  localStorage.setItem(key, JSON.stringify({ version: VERSION, [field]: list }));
}

// Each cell's edit, and the edits whose cells are gone. The surest signs are tried first.
function matchEdits(edits, cells) {
  const sameText = (edit, cell) => edit.original === cell.original;
  const sameLabel = (edit, cell) => cell.label && edit.label === cell.label;
  const signs = [
    (edit, cell) => sameText(edit, cell) && sameLabel(edit, cell),
    (edit, cell) => sameText(edit, cell) && edit.nth === cell.nth,
    sameLabel,
  ];
  const found = new Map(), left = [...edits];
  for (const fits of signs) {
    for (const cell of cells.filter((each) => each.live && !found.has(each))) {
      const k = left.findIndex((edit) => fits(edit, cell));
      if (k >= 0) found.set(cell, left.splice(k, 1)[0]);
    }
  }
  return { found, left };
}

function loadEdits(cells) {
  try {
    return matchEdits(storedList(EDITS, "edits"), cells);
  } catch {
    return { found: new Map(), left: [] };
  }
}

// Whether it could be kept.
function saveEdit(cell, cells) {
  try {
    const { found, left } = matchEdits(storedList(EDITS, "edits"), cells);
    const { original, nth, label, text, ran } = cell;
    if (text === original && ran === original) found.delete(cell);
    else found.set(cell, { original, nth, label, text, ran });
    storeList(EDITS, "edits", [...found.values(), ...left]);
    return true;
  } catch {
    return false;
  }
}

function savePassed(exercise) {
  try {
    const key = `${PREFIX}passed`;
    storeList(key, "passed", [...new Set([...storedList(key, "passed"), exercise])]);
    window.dispatchEvent(new Event("passed"));
  } catch {
    // The cell's editor has said that nothing is kept.
  }
}

// A mark that stays behind if Python fails to start or crashes the tab, so that it is not tried again unasked.
const crashMark = {
  key: `${PREFIX}python-at-work`,
  use(action) {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  },
  isSet() { return !!this.use((storage) => storage.getItem(this.key)); },
  set() { this.use((storage) => storage.setItem(this.key, "1")); },
  clear() { this.use((storage) => storage.removeItem(this.key)); },
};
