import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

fc.configureGlobal({ seed: 2020, numRuns: 100 });

const scratch = mkdtempSync(join(tmpdir(), 'bianet-test-'));
process.env.BIANET_TEST_SCRATCH = scratch;
process.env.BIANET_HOME = join(scratch, 'home');
// The product has to set this for its own processes.
delete process.env.LD_PRELOAD;
afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
