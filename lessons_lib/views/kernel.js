// Requests from an anywidget to its kernel, which notice when the kernel no longer knows the widget.
//
// `ask(request, buffers)` sends {id, request}, and gives a promise of the [content, buffers] that come
// back with that id. It rejects with the sentence `gone` if the kernel was restarted or stopped.

function kernelAsker(model, gone) {
  const waiting = new Map();
  const fail = (id) => {
    waiting.get(id)?.reject(new Error(gone));
    waiting.delete(id);
  };
  model.on("msg:custom", (content, buffers) => {
    waiting.get(content.id)?.resolve([content, buffers]);
    waiting.delete(content.id);
  });
  model.on("comm_live_update", () => [...waiting.keys()].forEach(fail));
  return (request, buffers) => new Promise((resolve, reject) => {
    const id = Math.random().toString(36); // every view of the widget hears every reply
    // A new kernel takes the message, says nothing, and goes idle.
    const status = ({ content }) => { if (content.execution_state === "idle") setTimeout(fail, 1000, id); };
    waiting.set(id, { resolve, reject });
    try {
      model.send({ id, request }, { iopub: { status } }, buffers);
    } catch {
      fail(id);
    }
  });
}
