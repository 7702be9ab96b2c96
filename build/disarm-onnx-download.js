// ONNX Runtime's install script downloads its CUDA provider from NuGet, and fails the whole install where it cannot.
// A package cannot turn off a dependency's script, so ours carries a copy without it. `bianet setup --cuda` runs it.
import { readFileSync, writeFileSync } from 'node:fs';

const path = new URL('../node_modules/onnxruntime-node/package.json', import.meta.url);
writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), scripts: {} }, null, 2));
