// The notebook's front: a demo's requests go to the kernel.

function render({ model, el }) {
  const { setup, film } = JSON.parse(model.get("opening"));
  const ask = kernelAsker(model, setup.words.gone);
  const read = (request) => ask(request).then(([, [json]]) => JSON.parse(new TextDecoder().decode(json)));
  const view = mountDemo(el, { setup, film, ask: read });
  return () => view.close();
}

export default { render };
