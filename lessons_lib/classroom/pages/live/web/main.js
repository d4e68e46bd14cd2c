// The page works as it came. Then it gains editors and her stored edits, and then Python.

const cells = lesson.cells.map((planned, index) => new Cell(planned, index,
  lesson.cells.slice(0, index).filter(({ original }) => original === planned.original).length));
const runner = new Runner(cells);

function restoreEdits() {
  const { found, left } = loadEdits(cells);
  for (const [cell, { text, ran, original }] of found) {
    // What ran well in an older lesson is hers only if she had changed it.
    const rewritten = original !== cell.original;
    Object.assign(cell, { text, ran: ran === original ? cell.original : ran, rewritten });
  }
  return left;
}

// Another tab has the same lesson open. Her next key here must not undo what she typed there.
function followOtherTab() {
  const { found } = loadEdits(cells);
  for (const cell of cells.filter((each) => each.editor && !each.unkept)) {
    cell.text = found.get(cell)?.text ?? cell.original;
    cell.refresh();
  }
}

function offerEditing(tools) {
  const leftovers = restoreEdits();
  showLeftovers(leftovers);
  for (const cell of cells) {
    const actions = { run: () => runner.run(cell), stop: () => runner.stop(), keep: () => saveEdit(cell, cells) };
    if (cell.live) cell.makeEditable(actions);
    else if (lesson.live) cell.sayNotLive();
  }
  addButton(tools, words.download, firstTapOnly(() => downloadNotebook(cells, leftovers)), "download");
  watchStored(EDITS, followOtherTab);
  window.addEventListener("beforeunload", (event) => {
    if (cells.some((cell) => cell.unkept && cell.edited)) event.preventDefault();
  });
}

const thawed = Promise.allSettled([...document.querySelectorAll("[data-packed]")].map(thaw));
const tools = document.getElementById("live-tools"); // only a lesson's page has them
if (tools) offerEditing(tools);
thawed.then(() => {
  if (!lesson.live) runner.giveUp(words.nothingLive);
  else if (!browserIsRecent()) runner.giveUp(words.old);
  else if (stored(crashMark.key)) runner.giveUp(words.crashed, () => runner.load());
  else runner.load();
});
// The mark may be that of another tab, which will clear it in a moment.
watchStored(crashMark.key, (mark) => !mark && runner.excuse === words.crashed && runner.retry?.());
addEventListener("online", () => runner.excuse === words.offline && runner.retry?.());
document.addEventListener("visibilitychange", () => runner.wake());
