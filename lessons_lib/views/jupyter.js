// The notebook's front: a demo's requests go to the kernel.

let views = 0; // anywidget loads this file once for each widget

function render({ model, el }) {
  const { setup, film } = JSON.parse(model.get("opening"));
  const ask = kernelAsker(model, setup.words.gone);
  const read = (request) => ask(request).then(([, [json]]) => JSON.parse(new TextDecoder().decode(json)));
  const view = mountDemo(el, { setup, film, ask: read });
  if (views++) view.send({ type: "choose" }); // a point may have been dragged since the opening
  return () => view.close();
}

export default { render };
