import { rm, writeFile } from 'node:fs/promises';
import vue from '@vitejs/plugin-vue';
import { build as bundleForNode } from 'esbuild';
import { build as bundleForBrowser } from 'vite';

await rm('dist', { recursive: true, force: true });

// Libraries without native code are bundled, because a few large files load several times faster than many small ones.
await bundleForNode({
  entryPoints: {
    bianet: 'main/cli/cli.ts',
    'inference-worker': 'main/inference/worker.ts',
    'scoring-worker': 'main/evaluation/worker.ts',
    'training-worker': 'main/training/worker.ts',
    'recipe-thread': 'main/training/recipe-thread.ts',
    electron: 'electron/main.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['electron', 'sharp', 'onnxruntime-node', 'open', 'cbor-extract'],
  banner: {
    js: "#!/usr/bin/env node\nimport { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});

await bundleForBrowser({
  root: 'renderer',
  base: './',
  configFile: false,
  plugins: [vue()],
  logLevel: 'warn',
  build: { outDir: '../dist/renderer', emptyOutDir: true, chunkSizeWarningLimit: 1000, assetsInlineLimit: 0 },
});

await writeFile('dist/built', '');
