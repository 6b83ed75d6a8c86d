// node annotate.mjs annotate.wasm MODEL OUT: writes the model with its inferred types.
import { readFileSync, writeFileSync } from 'node:fs';

// Takes and returns a model's bytes. It uses nothing that is Node's alone.
async function annotate(wasm, model, isText) {
  const pieces = [];
  // Addresses are unsigned, and a view of the memory lasts only until that grows.
  const bytesAt = (address, size) => new Uint8Array(exports.memory.buffer, address >>> 0, size);
  const write = (address, size) => pieces.push(bytesAt(address, size >>> 0).slice());
  const { exports } = (await WebAssembly.instantiate(wasm, { host: { write } })).instance;
  exports._initialize();

  const address = exports.allocate(model.length);
  if (!address) throw new Error('out of memory');
  bytesAt(address, model.length).set(model);
  const failure = exports.annotate(address, model.length, isText);
  exports.release(address);
  if (!failure) return new Uint8Array(await new Blob(pieces).arrayBuffer());
  const message = bytesAt(failure);
  throw new Error(new TextDecoder().decode(message.subarray(0, message.indexOf(0))));
}

const [wasm, model, out] = process.argv.slice(2);
try {
  if (!out) throw new Error('usage: node annotate.mjs annotate.wasm MODEL OUT');
  writeFileSync(out, await annotate(readFileSync(wasm), readFileSync(model), model.endsWith('txt')));
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
