// A film's layers, unpacked and painted. Python has done all the geometry.

const SMALLEST_TYPE = 11; // CSS pixels, however narrow the screen

const floats = (base64) => new Float32Array(bytesOf(base64).buffer);

function layerOf(film, number) {
  if (typeof film.layers[number] === "string") {
    const layer = (film.layers[number] = JSON.parse(film.layers[number]));
    for (const name of ["xy", "radius", "ids"]) if (name in layer) layer[name] = floats(layer[name]);
  }
  return film.layers[number];
}

function paintLayer(pen, layer, { colours, font }, scale) {
  const { xy, outline, radius } = layer;
  const ink = () => (layer.width ? pen.stroke() : pen.fill());
  pen.fillStyle = pen.strokeStyle = colours(layer.colour);
  Object.assign(pen, { globalAlpha: layer.alpha, lineWidth: layer.width, lineJoin: "round" });
  pen.setLineDash(layer.dash ? [7, 5] : []);
  pen.beginPath();
  for (let i = 0; i < xy.length; i += 2) {
    const x = xy[i], y = xy[i + 1];
    if (layer.kind === "path") {
      if (!isNaN(x + y)) isNaN(xy[i - 2] + xy[i - 1]) ? pen.moveTo(x, y) : pen.lineTo(x, y);
    } else if (layer.kind === "dots") {
      const r = radius[i / 2];
      if (r <= 2 && !layer.width) { // too small to show a shape, and drawn by the thousand
        pen.fillRect(x - 0.9 * r, y - 0.9 * r, 1.8 * r, 1.8 * r);
        continue;
      }
      pen.beginPath();
      if (outline) for (const [u, v] of outline) pen.lineTo(x + r * u, y + r * v);
      else pen.arc(x, y, r, 0, 2 * Math.PI);
      pen.closePath();
      ink();
    } else if (layer.kind === "text") {
      pen.save();
      const size = Math.max(layer.size, SMALLEST_TYPE / scale);
      Object.assign(pen, { font: `${size}px ${font}`, textAlign: layer.align,
        textBaseline: "middle", lineWidth: 3.5, strokeStyle: colours("paper") });
      pen.translate(x, y);
      if (layer.upright) pen.rotate(-Math.PI / 2);
      if (layer.halo) pen.strokeText(layer.texts[i / 2], 0, 0);
      pen.fillText(layer.texts[i / 2], 0, 0);
      pen.restore();
    }
  }
  if (layer.kind === "path") ink();
}

// `scale` is the size on the screen of one of the sheet's pixels. CSS decides it, through the em.
function paintSheet(canvas, sheet, layers, theme, scale) {
  const zoom = scale * (window.devicePixelRatio || 1);
  const width = Math.round(sheet.width * zoom), height = Math.round(sheet.height * zoom);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.style.width = `${sheet.width / 16}em`;
  canvas.style.aspectRatio = `${sheet.width} / ${sheet.height}`;
  const pen = canvas.getContext("2d");
  pen.setTransform(zoom, 0, 0, zoom, 0, 0);
  pen.clearRect(0, 0, sheet.width, sheet.height);
  for (const layer of layers) {
    if (layer.kind === "handles") continue;
    pen.save();
    if (layer.clip) {
      const [left, top, right, bottom] = sheet.inside;
      pen.clip(new Path2D(`M${left} ${top}H${right}V${bottom}H${left}Z`));
    }
    paintLayer(pen, layer, theme, scale);
    pen.restore();
  }
}

// A keyed layer, the part `t` of the way from its namesake in the frame before.
function glided(layer, before, t) {
  const from = t < 1 && layer.key && before?.find(
    (old) => old.key === layer.key && old.kind === layer.kind && old.xy.length === layer.xy.length);
  return from ? { ...layer, xy: layer.xy.map((x, i) => from.xy[i] + t * (x - from.xy[i])) } : layer;
}
