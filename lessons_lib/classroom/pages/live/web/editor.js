// A cell's editor and its buttons.

class Editor {
  // `actions` has type(text), run(), stop() and reset().
  constructor(box, text, actions) {
    const { createEditor, defaultKeymap, editHistory, editorCommands } = codeEditor;
    box.replaceChildren();
    box.classList.add("editing");
    const options = { language: "python", value: text, tabSize: 4, wordWrap: true, lineNumbers: false };
    this.editor = createEditor(box, options, editorCommands(defaultKeymap, []), editHistory());
    this.editor.on("update", actions.type);
    this.editor.textarea.setAttribute("aria-label", words.editor);
    const bar = add(box, "div", { className: "cell-bar" });
    this.run = addButton(bar, words.run, () => actions.run(), "run");
    this.stop = addButton(bar, words.stop, actions.stop, "stop");
    this.reset = addButton(bar, words.reset, actions.reset, "reset");
    this.note = add(bar, "span", { className: "note" });
    this.note.setAttribute("role", "status");
    this.run.title = "Shift+Enter";
    this.editor.container.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) actions.run();
      else if (event.key === "Escape") this.run.focus(); // Tab indents, so this is the way out
      else return;
      event.preventDefault();
      event.stopPropagation();
    }, true);
  }

  set text(value) {
    if (value !== this.editor.value) this.editor.setOptions({ value });
  }

  show({ note, reset, stoppable }) {
    if (this.note.textContent !== note) this.note.textContent = note;
    Object.assign(this.reset, { textContent: reset, hidden: !reset });
    this.stop.hidden = !stoppable;
  }
}
