// The worker that holds Python. Its first message brings the runtime, and the others are for session.py.

const START = `
import io, site, zipfile
from compression import zstd

def start(rest, library, language):
    for archive in (zstd.decompress(rest.to_bytes()), library.to_bytes()):
        zipfile.ZipFile(io.BytesIO(archive)).extractall(site.getsitepackages()[0])
    from lessons_lib.classroom.pages.live.session import Session
    return Session(language).answer

start`;

let python, answer, deadline;

// Python keeps reading this for a signal, and takes 2 as Ctrl-C. A page has no memory to share
// with its worker, so the clock presses the key, once.
const ALARM = {
  get 0() {
    if (Date.now() < deadline) return 0;
    deadline = Infinity;
    return 2;
  },
  set 0(_) {},
};

// The reverse of runtime.as_script.
function bytesOf([length, text]) {
  const bytes = new Uint8Array(length);
  for (let i = 0, k = 0, bits = 0, count = 0; k < length; i++) {
    bits = (bits << 7) | text.charCodeAt(i);
    count += 7;
    if (count >= 8) bytes[k++] = bits >> (count -= 8);
  }
  return bytes;
}

async function unpacked(pieces) {
  const stream = new Response(joined(pieces.map(bytesOf))).body.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function joined(arrays) {
  const whole = new Uint8Array(arrays.reduce((sum, array) => sum + array.length, 0));
  arrays.reduce((at, array) => { whole.set(array, at); return at + array.length; }, 0);
  return whole;
}

async function imported(pieces) {
  const code = new TextDecoder().decode(await unpacked(pieces));
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

async function start({ files, language }) {
  // Pyodide would wait for ever if its WebAssembly did not compile, so that is done here.
  const compiling = unpacked(files.wasm).then((bytes) => WebAssembly.compile(bytes));
  const [module, loader, glue, lock, boot, rest, library] = await Promise.all([compiling,
    ...[files.loader, files.glue].map(imported), ...[files.lock, files.boot, files.rest, files.library].map(unpacked)]);
  self.fetch = async (url) => new Response(String(url).endsWith("python_stdlib.zip") ? boot : null);
  python = await new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = (_, imports) =>
      WebAssembly.instantiate(module, imports).then((instance) => ({ instance, module }), reject);
    loader.loadPyodide({
      indexURL: "memory:/",
      lockFileContents: new TextDecoder().decode(lock),
      createPyodideModule: glue.default,
    }).then(resolve, reject);
  });
  answer = python.runPython(START)(rest, library, language);
}

self.onmessage = async ({ data }) => {
  try {
    if (data.files) return self.postMessage({ reply: await start(data) });
    deadline = Date.now() + data.limit;
    python.setInterruptBuffer(deadline < Infinity ? ALARM : undefined); // it slows all code
    self.postMessage({ reply: answer(data.message) });
  } catch (error) {
    self.postMessage({ failure: String(error) });
  }
};
