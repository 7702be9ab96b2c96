import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../main/paths';
import { makeDataset, scratch } from '../support/files';
import { serve } from '../support/processes';

/** A user's shell has none of the settings that `npm test` hands down, such as this checkout's ignore-scripts. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)));
const npm = (cwd, ...parameters) => execFileSync('npm', parameters, { cwd, env, stdio: 'pipe' });

const SOURCES = {
  tarball() {
    const folder = scratch();
    npm(PACKAGE_ROOT, 'run', 'prepare');
    npm(PACKAGE_ROOT, 'pack', '--pack-destination', folder);
    return join(folder, readdirSync(folder)[0]);
  },
  'git URL': () => `git+${pathToFileURL(PACKAGE_ROOT)}`,
};

test.runIf(process.env.BIANET_INSTALLS).each(Object.keys(SOURCES))(
  'installed from a %s, bianet serves, predicts and exports',
  async (source) => {
    const [prefix, folder] = [scratch(), await makeDataset(2, { masks: true })];
    npm(prefix, 'install', '--global', '--prefix', prefix, SOURCES[source]());
    const command = join(prefix, 'bin', 'bianet');
    const run = (...parameters) => JSON.parse(execFileSync(command, [...parameters, '--json'], { cwd: prefix, env }));
    expect(run('predict', folder, '--out', 'maps')).toMatchObject({ written: 2 });
    expect(run('export', folder, '--out', 'export')).toMatchObject({ count: 2 });
    const { url, call } = await serve(folder, { command: [command] });
    expect(await (await fetch(url)).text()).toContain('<title>BiANet Studio</title>');
    expect((await call('open')).frames).toHaveLength(2);
  },
);
