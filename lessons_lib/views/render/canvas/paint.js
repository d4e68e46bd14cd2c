// A film's layers, unpacked and painted. Python has done all the geometry.

const SMALLEST_TYPE = 11; // CSS pixels, however narrow the screen
const CROWD = 500; // dots

const floats = (base64) => new Float32Array(bytesOf(base64).buffer);

// A layer that was among those `before` is not read again.
function layerOf(text, before = []) {
  const old = before.find((layer) => layer.text === text);
  if (old) return Object.assign(old, { stays: true });
  const layer = { ...JSON.parse(text), text };
  for (const name of ["xy", "radius", "ids"]) if (name in layer) layer[name] = floats(layer[name]);
  return layer;
}

const ink = (pen, { width }) => (width ? pen.stroke() : pen.fill());

const PAINTERS = {
  path(pen, layer) {
    const { xy } = layer;
    pen.beginPath();
    for (let i = 0; i < xy.length; i += 2) {
      const x = xy[i], y = xy[i + 1];
      if (!isNaN(x + y)) isNaN(xy[i - 2] + xy[i - 1]) ? pen.moveTo(x, y) : pen.lineTo(x, y);
    }
    ink(pen, layer);
  },

  dots(pen, layer) {
    const { xy, outline } = layer;
    layer.radius.forEach((r, i) => {
      const x = xy[2 * i], y = xy[2 * i + 1];
      // Too small to show a shape, and drawn by the thousand.
      if (r <= 2 && !layer.width) return pen.fillRect(x - 0.9 * r, y - 0.9 * r, 1.8 * r, 1.8 * r);
      pen.beginPath();
      if (outline) for (const [u, v] of outline) pen.lineTo(x + r * u, y + r * v);
      else pen.arc(x, y, r, 0, 2 * Math.PI);
      pen.closePath();
      ink(pen, layer);
    });
  },

  text(pen, { xy, texts, size, align, halo, upright }, { colours, font }, scale) {
    Object.assign(pen, { font: `${Math.max(size, SMALLEST_TYPE / scale)}px ${font}`, textAlign: align,
      textBaseline: "middle", lineWidth: 3.5, strokeStyle: colours("paper") });
    if (upright) pen.rotate(-Math.PI / 2);
    texts.forEach((text, i) => {
      const [x, y] = upright ? [-xy[2 * i + 1], xy[2 * i]] : [xy[2 * i], xy[2 * i + 1]];
      if (halo) pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    });
  },
};

// `scale` is the size on the screen of one of the plate's pixels. CSS decides it, through the em.
function paintPlate(canvas, plate, layers, theme, scale) {
  const zoom = scale * (window.devicePixelRatio || 1);
  const width = Math.round(plate.width * zoom), height = Math.round(plate.height * zoom);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.style.width = `${plate.width / 16}em`;
  canvas.style.aspectRatio = `${plate.width} / ${plate.height}`;
  const pen = canvas.getContext("2d");
  pen.setTransform(zoom, 0, 0, zoom, 0, 0);
  pen.clearRect(0, 0, plate.width, plate.height);
  for (const layer of layers.filter(({ kind }) => kind in PAINTERS)) {
    if (layer.stays && !layer.key && layer.radius?.length > CROWD) { // painted once, and then copied
      layer.copy ??= document.createElement("canvas");
      if (layer.theme !== theme) paintPlate(layer.copy, plate, [{ ...layer, stays: false }], theme, scale);
      layer.theme = theme;
      pen.drawImage(layer.copy, 0, 0, layer.copy.width / zoom, layer.copy.height / zoom);
      continue;
    }
    pen.save();
    if (layer.clip) {
      const [left, top, right, bottom] = plate.inside;
      pen.beginPath();
      pen.rect(left, top, right - left, bottom - top);
      pen.clip();
    }
    pen.fillStyle = pen.strokeStyle = theme.colours(layer.colour);
    Object.assign(pen, { globalAlpha: layer.alpha, lineWidth: layer.width, lineJoin: "round" });
    if (layer.dash) pen.setLineDash([7, 5]);
    PAINTERS[layer.kind](pen, layer, theme, scale);
    pen.restore();
  }
}

// A keyed layer, the part `t` of the way from its namesake in the frame before.
function glided(layer, before, t) {
  const from = t < 1 && layer.key && before?.find(
    (old) => old.key === layer.key && old.kind === layer.kind && old.xy.length === layer.xy.length);
  return from ? { ...layer, xy: layer.xy.map((x, i) => from.xy[i] + t * (x - from.xy[i])) } : layer;
}
