// What the browser keeps for the student, through web/storage.js.
//
//   hyperplane-lessons:edits:LANGUAGE/NAME   {version: 1, edits: [{original, nth, label, text, ran}]}
//   hyperplane-lessons:passed                {version: 1, passed: ["01a", ...]}
//
// `original` is the lesson's text of the cell, `nth` counts the cells with that text, and `label` is
// from plan.py. `text` is hers, and `ran` is the last text that ran to its end.

const EDITS = `edits:${lesson.language}/${lesson.name}`;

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

const loadEdits = (cells) => matchEdits(storedList(EDITS, "edits") ?? [], cells);

// Whether it could be kept.
function saveEdit(cell, cells) {
  return changeList(EDITS, "edits", (edits) => {
    const { found, left } = matchEdits(edits, cells);
    const { original, nth, label, text, ran } = cell;
    if (text === original && ran === original) found.delete(cell);
    else found.set(cell, { original, nth, label, text, ran });
    return [...found.values(), ...left];
  });
}

function savePassed(exercise) {
  changeList("passed", "passed", (passed) => [...new Set([...passed, exercise])]);
  dispatchEvent(new Event("passed"));
}

// A mark that stays behind if Python fails to start or crashes the tab, so that it is not tried again
// unasked. It is down while the tab is hidden, since a phone ends hidden tabs for no fault of theirs.
const crashMark = {
  key: "python-at-work",
  risk(risky) {
    if (risky || this.risky) store(this.key, risky && !document.hidden ? "1" : null);
    this.risky = risky;
  },
  leave() {
    store(this.key, "1");
    this.risky = false;
  },
};
document.addEventListener("visibilitychange", () => crashMark.risk(crashMark.risky));
addEventListener("pagehide", () => crashMark.risk(false));
