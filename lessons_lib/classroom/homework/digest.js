// SHA-256 (FIPS 180-4) and PBKDF2 (RFC 8018). The browser's own crypto.subtle will not do: it is
// absent from a page that comes over plain http, as from a school's server. Nor will a package
// from npm, since setting a homework needs no network. The tests hold this to Python's hashlib.
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((p) => n % p)) PRIMES.push(n);
const firstBits = (root) => ((root % 1) * 4294967296) | 0;
const START = Int32Array.from(PRIMES.slice(0, 8), (p) => firstBits(Math.sqrt(p)));
const ROUND = Int32Array.from(PRIMES, (p) => firstBits(Math.cbrt(p)));
const schedule = new Int32Array(64);
const turn = (x, n) => (x >>> n) | (x << (32 - n));

// The state after one more block of 16 words.
function absorb(state, block) {
  const w = schedule;
  w.set(block);
  for (let t = 16; t < 64; t++) {
    const x = w[t - 15], y = w[t - 2];
    w[t] = w[t - 16] + (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3))
      + w[t - 7] + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
  }
  let a = state[0], b = state[1], c = state[2], d = state[3];
  let e = state[4], f = state[5], g = state[6], h = state[7];
  for (let t = 0; t < 64; t++) {
    const t1 = (h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUND[t] + w[t]) | 0;
    const t2 = ((turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g; g = f; f = e; e = (d + t1) | 0;
    d = c; c = b; b = a; a = (t1 + t2) | 0;
  }
  return [a, b, c, d, e, f, g, h].map((word, i) => (word + state[i]) | 0);
}

// The hash of ASCII text, or of a message that ends with it and of which `state` holds one block.
function sha256(text, state) {
  const words = new Int32Array((((text.length + 8) >> 6) + 1) * 16);
  (text + "\x80").split("").forEach((c, i) => (words[i >> 2] |= c.charCodeAt(0) << (24 - 8 * (i % 4))));
  words[words.length - 1] = 8 * (text.length + (state ? 64 : 0));
  state = state || Array.from(START);
  for (let at = 0; at < words.length; at += 16) state = absorb(state, words.subarray(at, at + 16));
  return state;
}

const hex = (number, digits) => ("0000000" + (number >>> 0).toString(16)).slice(-digits).toUpperCase();
const hexOf = (words) => words.map((word) => hex(word, 8)).join("");

// PBKDF2-HMAC-SHA256, whose password is the SHA-256 of `text`.
function slowHash(text, salt, rounds) {
  const password = new Int32Array(16);
  password.set(sha256(text));
  const inner = absorb(START, password.map((word) => word ^ 0x36363636));
  const outer = absorb(START, password.map((word) => word ^ 0x5c5c5c5c));
  const block = new Int32Array(16);
  block[8] = 0x80000000;
  block[15] = 8 * (64 + 32);
  const after = (state, digest) => {
    block.set(digest);
    return absorb(state, block);
  };
  let link = after(outer, sha256(salt + "\0\0\0\x01", inner));
  const sum = link.slice();
  for (let round = 1; round < rounds; round++) {
    link = after(outer, after(inner, link));
    for (let i = 0; i < 8; i++) sum[i] ^= link[i];
  }
  return hexOf(sum);
}
