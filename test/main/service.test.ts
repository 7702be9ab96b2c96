import { chmodSync, cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Random } from '../../core/random';
import { area, maskWhere, threshold } from '../../core/raster';
import { PACKAGE_ROOT } from '../../main/paths';
import { differingPixels, makeDataset, readMask, scratch, snapshot } from '../support/files';
import { bianet, bianetJson, serve } from '../support/processes';

const SIZE = { width: 160, height: 120 };
/** A mask whose area says which edit it is. */
const numbered = (number) => ({ origin: 'edited', mask: maskWhere(SIZE, (i) => i < number) });

test('a request needs the secret, and a loopback Host and Origin', async () => {
  const { url } = await serve(await makeDataset(1));
  const { port, pathname, origin } = new URL(url);
  const status = (path, headers = {}, method = 'GET') =>
    new Promise((resolve) =>
      request({ host: '127.0.0.1', port, path, headers, method }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );
  expect(await status(pathname, { origin })).toBe(200);
  expect(await status(pathname, { host: 'localhost:9' })).toBe(200);
  for (const path of ['/', '/api/welcome', '/wrong/', `${pathname.slice(0, -2)}/`])
    expect(await status(path), path).toBe(401);
  expect(await status('/wrong/api/welcome', {}, 'POST')).toBe(401);
  for (const headers of [
    { host: 'example.com' },
    { host: `localhost.example.com:${port}` },
    { origin: 'http://example.com' },
    { origin: 'http://127.0.0.1:9' },
    { origin: 'null' },
  ]) {
    expect(await status(pathname, headers), JSON.stringify(headers)).toBe(403);
  }
  for (const path of ['../bianet.js', '%2e%2e/bianet.js', '..%2fbianet.js'])
    expect(await status(pathname + path), path).not.toBe(200);
});

test('a killed worker is restarted, and none outlives the service', async () => {
  const service = await serve(await makeDataset(2));
  const { frames } = await service.call('open');
  await service.call('predict', { key: frames[0].key, urgency: 'now' });
  process.kill(service.workers()[0], 'SIGKILL');
  expect(
    area(threshold((await service.call('predict', { key: frames[1].key, urgency: 'now' })).saliency)),
  ).toBeGreaterThan(100);
  const [worker] = service.workers();
  await service.stop('SIGKILL');
  const isRunning = () =>
    !/^$|\) Z /.test(readdirSync('/proc').includes(String(worker)) ? readFileSync(`/proc/${worker}/stat`, 'utf8') : '');
  if (process.platform === 'linux') await expect.poll(isRunning).toBe(false);
});

test('auto-masking the folder replaces no work, and its risks are those of triage', async () => {
  const folder = await makeDataset(4);
  const before = snapshot(folder);
  const { call } = await serve(folder);
  const { key } = (await call('open')).frames[0];
  await call('save', { key, base: 0, writer: 'w', state: 'edited', work: numbered(7) });
  await call('predictAll');
  const { frames } = await call('open');
  expect(frames.map(({ state }) => state)).toEqual(['edited', 'predicted', 'predicted', 'predicted']);
  expect(area((await call('frame', { key })).saved.mask)).toBe(7);
  expect(snapshot(folder)).toMatchObject(before);
  expect((await bianetJson('triage', folder)).frames.map(({ id }) => id)).toEqual(
    frames.toSorted((a, b) => b.risk - a.risk).map(({ id }) => id),
  );
});

test('of two processes that save one frame at once, one is told of the conflict', async () => {
  const folder = await makeDataset(1);
  const services = [await serve(folder), await serve(folder)];
  const [{ key }] = (await services[0].call('open')).frames;
  for (let base = 0; base < 8; base++) {
    const results = await Promise.all(
      services.map(({ call }, i) =>
        call('save', { key, base, writer: `${base}-${i}`, state: 'edited', work: numbered(i + 1) }),
      ),
    );
    expect(results.filter(({ conflict }) => conflict)).toHaveLength(1);
    expect(area((await services[0].call('frame', { key })).saved.mask)).toBe(results[0].conflict ? 2 : 1);
  }
});

test('kills at random moments lose and corrupt nothing', { timeout: 3_600_000 }, async () => {
  const folder = await makeDataset(3);
  const random = new Random(5);
  // For each frame: the last edit that was shown as saved, the one on its way, and those that were accepted.
  const ledgers = [0, 1, 2].map(() => ({ saved: 0, sent: 0, accepted: [] }));
  let edits = 0;
  for (let kill = 0; kill <= Number(process.env.BIANET_KILLS ?? 5); kill++) {
    const service = await serve(folder);
    const { frames, problems } = await service.call('open');
    expect(problems).toEqual([]);
    const opened = await Promise.all(frames.map(({ key }) => service.call('frame', { key })));
    for (const [i, { saved, review, problems: damage }] of opened.entries()) {
      const [ledger, shown] = [ledgers[i], saved ? area(saved.mask) : 0];
      const versions = await Promise.all(
        review.accepted
          .slice(-3)
          .map(async ({ revision }) => area(await service.call('acceptedVersion', { key: frames[i].key, revision }))),
      );
      expect(damage).toEqual([]);
      expect([ledger.saved, ledger.sent]).toContain(shown);
      if (ledger.accepted.length) expect(versions).toContain(ledger.accepted.at(-1));
      if (review.state === 'accepted' && shown !== ledger.sent) expect(versions.at(-1)).toBe(shown);
      Object.assign(ledger, { saved: shown, sent: shown, accepted: versions });
    }
    const editing = ledgers.map(async (ledger, i) => {
      for (;;) {
        const state = random.chance(0.2) ? 'accepted' : 'edited';
        ledger.sent = (edits++ % 19_000) + 1;
        await service.call('save', {
          key: frames[i].key,
          base: opened[i].review.revision,
          writer: `w${kill}`,
          state,
          work: numbered(ledger.sent),
        });
        ledger.saved = ledger.sent;
        if (state === 'accepted') ledger.accepted.push(ledger.sent);
      }
    });
    const ended = Promise.allSettled(editing);
    await expect
      .poll(() => ledgers.every(({ saved }, i) => saved !== (opened[i].saved ? area(opened[i].saved.mask) : 0)), {
        interval: 10,
      })
      .toBe(true);
    await delay(random.between(0, 120));
    await service.stop('SIGKILL');
    await ended;
  }
});

describe('the workspace', () => {
  test('moves with its dataset', async () => {
    const folder = await makeDataset(1);
    const service = await serve(folder);
    await service.call('save', {
      key: (await service.call('open')).frames[0].key,
      base: 0,
      writer: 'w',
      state: 'accepted',
      work: numbered(9),
    });
    await service.stop();
    const [moved, out] = [join(scratch(), 'renamed'), scratch()];
    renameSync(folder, moved);
    await bianetJson('export', moved, '--out', out);
    expect(differingPixels(await readMask(join(out, 'GT/f0.png')), numbered(9).mask)).toBe(0);
  });

  test('stays out of the dataset with --workspace', async () => {
    const [folder, workspace] = [await makeDataset(1), join(scratch(), 'work')];
    const before = snapshot(folder);
    const { call } = await serve(folder, { parameters: ['--workspace', workspace] });
    await call('save', {
      key: (await call('open')).frames[0].key,
      base: 0,
      writer: 'w',
      state: 'accepted',
      work: numbered(9),
    });
    expect((await bianetJson('export', folder, '--workspace', workspace, '--out', scratch())).count).toBe(1);
    expect(snapshot(folder)).toEqual(before);
  });

  test('of a read-only dataset lies elsewhere, and is found again', async () => {
    const folder = await makeDataset(1);
    const before = snapshot(folder);
    chmodSync(folder, 0o555);
    onTestFinished(() => chmodSync(folder, 0o755));
    const { call } = await serve(folder);
    await call('save', {
      key: (await call('open')).frames[0].key,
      base: 0,
      writer: 'w',
      state: 'accepted',
      work: numbered(9),
    });
    expect((await bianetJson('export', folder, '--out', scratch())).count).toBe(1);
    expect(snapshot(folder)).toEqual(before);
  });

  test('of format 1 opens whole, and a newer one is refused', async () => {
    const folder = await makeDataset(2);
    cpSync(join(PACKAGE_ROOT, 'test/fixtures/workspace-1'), join(folder, 'bianet-workspace'), { recursive: true });
    const { call } = await serve(folder);
    const { frames, settings } = await call('open');
    expect(settings.depth).toEqual({ metresPerUnit: 0.0002 });
    expect(frames).toMatchObject([{ state: 'edited', tags: ['glare'], hasTruth: true }, { state: 'excluded' }]);
    expect(area((await call('frame', frames[0])).saved.mask)).toBe(20);
    expect(area(await call('truth', frames[0]))).toBe(10);

    writeFileSync(join(folder, 'bianet-workspace/bianet-workspace.json'), '{"format": 2}');
    expect(await bianet(['scan', folder])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('needs a newer version'),
    });
  });
});
