// A cell's editor and its buttons.

// What a phone's keyboard lacks, or keeps on its third page.
const TOUCH_KEYS = ["    ", "(", ")", "[", "]", "=", "*", "@", "_"];
const BLANKS = [["...", 0, 3], ['=""', 2, 2]]; // each with the part that her answer replaces

class Editor {
  // `actions` has type(text), run(), stop() and reset().
  constructor(box, text, actions) {
    const { createEditor, defaultKeymap, editHistory, editorCommands } = codeEditor;
    box.replaceChildren();
    box.classList.add("editing");
    // The lines' numbers tell a wrapped line from a new one, and errors name them.
    const options = { language: "python", value: text, tabSize: 4, wordWrap: true, lineNumbers: true };
    this.editor = createEditor(box, options, editorCommands(defaultKeymap, []), editHistory());
    this.editor.on("update", actions.type);
    const { textarea, container } = this.editor;
    textarea.setAttribute("aria-label", words.editor);
    textarea.addEventListener("click", () => this.selectBlank());
    textarea.addEventListener("focus", () => this.offerKeys(), { once: true });
    const bar = add(box, "div", { className: "cell-bar" });
    this.run = addButton(bar, words.run, actions.run, "run");
    this.reset = addButton(bar, words.reset, firstTapOnly(actions.reset), "reset");
    this.stop = addButton(bar, words.stop, actions.stop, "stop");
    this.note = add(bar, "span", { className: "note", role: "status" });
    this.run.title = "Shift+Enter";
    container.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) actions.run();
      else if (event.key === "Escape") this.run.focus(); // Tab indents, so this is the way out
      else return;
      event.preventDefault();
      event.stopPropagation();
    }, true);
  }

  // A tap on `...` selects it, so that her answer takes its place. One on `=""` goes between the quotes.
  selectBlank() {
    const { textarea } = this.editor, { value, selectionStart: caret, selectionEnd } = textarea;
    for (const [blank, from, to] of caret === selectionEnd ? BLANKS : []) {
      const start = value.indexOf(blank, caret - blank.length);
      if (start >= 0 && start <= caret) textarea.setSelectionRange(start + from, start + to);
    }
  }

  offerKeys() {
    const row = element("div", { className: "touch-keys", onmousedown: (event) => event.preventDefault() });
    for (const key of TOUCH_KEYS) addButton(row, key.trim() || words.indent, () => codeEditor.insertText(this.editor, key));
    this.editor.container.after(row);
  }

  show({ text, note, reset, stoppable }) {
    if (text !== this.editor.value) this.editor.setOptions({ value: text });
    if (this.note.textContent !== note) this.note.textContent = note;
    Object.assign(this.reset, { textContent: reset, hidden: !reset });
    this.stop.hidden = !stoppable;
  }
}
