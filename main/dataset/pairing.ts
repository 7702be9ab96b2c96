import type { Problem } from '../errors';
import type { Entry } from './roles';
import { EXTENSIONS } from './walk';

export interface Pair {
  colour: Entry;
  depth?: Entry;
  /** More than one where each instance has its own file. */
  masks: Entry[];
}

const TIMESTAMP_TOLERANCE = 0.02;
const ROLE_NAMES = { colour: 'colour image', depth: 'depth map', mask: 'mask' };

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const withoutZeros = (words: string[]): string => words.map((word) => word.replace(/^0+(?=\d)/, '')).join(' ');

/** Ways to tell that two files show one frame, from the surest to the loosest. */
const KEYS: ((entry: Entry) => string)[] = [
  ({ scene, stem }) => `${scene}/${stem}`,
  ({ scene, words }) => `${scene.toLowerCase()}/${words.join(' ')}`,
  ({ roughScene, words }) => `${roughScene.toLowerCase()}/${withoutZeros(words)}`,
];

/** BOP has each mask twice; `mask_visib` holds what can be seen. */
function byPreference(a: Entry, b: Entry): number {
  const rank = ({ folder, extension }: Entry): number =>
    (/visib/i.test(folder) ? 0 : 100) + EXTENSIONS.indexOf(extension);
  return rank(a) - rank(b) || a.path.length - b.path.length || (a.path < b.path ? -1 : 1);
}

/** Seconds, from a name that holds a Unix time in seconds, milliseconds, microseconds or nanoseconds. */
function timestampOf({ stem }: Entry): number {
  const match = /(?<!\d)(1\d{9})((?:\d{3}){0,3})(?:\.(\d+))?(?!\d)/.exec(stem);
  return match ? Number(`${match[1]}.${match[2]}${match[3] ?? ''}0`) : NaN;
}

/** The closest pairs in time go first, and no file is used twice. */
function matchTimestamps(colours: Entry[], others: Entry[]): [Entry, Entry][] {
  const timeline = [...colours, ...others]
    .map((entry) => ({ entry, time: timestampOf(entry) }))
    .filter(({ time }) => !Number.isNaN(time));
  timeline.sort((a, b) => a.time - b.time);
  const candidates: { colour: Entry; other: Entry; gap: number }[] = [];
  timeline.forEach((early, i) => {
    for (const late of timeline.slice(i + 1, i + 8)) {
      const [colour, other] = early.entry.role === 'colour' ? [early.entry, late.entry] : [late.entry, early.entry];
      const gap = late.time - early.time;
      if (gap <= TIMESTAMP_TOLERANCE + 1e-6 && colour.role === 'colour' && other.role !== 'colour')
        candidates.push({ colour, other, gap });
    }
  });
  const used = new Set<Entry>();
  return candidates
    .sort((a, b) => a.gap - b.gap)
    .flatMap(({ colour, other }): [Entry, Entry][] => {
      if (used.has(colour) || used.has(other)) return [];
      used.add(colour).add(other);
      return [[colour, other]];
    });
}

function matchRole(colours: Entry[], others: Entry[], problems: Problem[]): Map<Entry, Entry[]> {
  const matches = new Map<Entry, Entry[]>();
  const spare = new Set(others);
  const unmatched = (): Entry[] => colours.filter((colour) => !matches.has(colour));
  const matchBy = (
    colourKey: (entry: Entry) => string,
    otherKey: (entry: Entry) => string,
    choose: (group: Entry[]) => Entry[],
  ): void => {
    if (spare.size === 0) return;
    const waiting = groupBy(unmatched(), colourKey);
    for (const [key, group] of groupBy(spare, otherKey)) {
      const candidates = waiting.get(key);
      if (candidates?.length !== 1) continue;
      matches.set(candidates[0], choose(group.sort(byPreference)));
      group.forEach((entry) => spare.delete(entry));
    }
  };

  for (const key of KEYS) {
    matchBy(key, key, ([best, ...rest]) => {
      const duplicates = best.extension === 'raw' ? [] : rest;
      for (const { path } of duplicates)
        problems.push({ path, message: `duplicate ${ROLE_NAMES[best.role]}: ${best.path} is used instead` });
      return [best];
    });
  }
  if (others[0]?.role === 'mask') {
    const frameOfInstance = (entry: Entry): string =>
      /\d[_-]\d+$/.test(entry.stem) || /[_-]\d{1,3}$/.test(entry.stem)
        ? KEYS[1]({ ...entry, words: entry.words.slice(0, -1) })
        : '';
    matchBy(KEYS[1], frameOfInstance, (group) => group.filter(({ folder }) => folder === group[0].folder));
  }
  if (spare.size > 0) {
    const waiting = groupBy(unmatched(), ({ roughScene }) => roughScene);
    for (const [scene, group] of groupBy(spare, ({ roughScene }) => roughScene)) {
      const copies = groupBy(group.sort(byPreference), ({ folder, stem }) => `${folder}/${stem}`);
      for (const [colour, other] of matchTimestamps(
        waiting.get(scene) ?? [],
        [...copies.values()].map(([best]) => best),
      )) {
        matches.set(colour, [other]);
        copies.get(`${other.folder}/${other.stem}`)?.forEach((entry) => spare.delete(entry));
      }
    }
  }
  for (const { path, role } of spare)
    problems.push({ path, message: `no colour image matches this ${ROLE_NAMES[role]}` });
  return matches;
}

/** Drops folders of unknown purpose that merely repeat the dataset's names, such as someone's predictions. */
function withoutStrayFolders(pairs: Pair[], problems: Problem[]): Pair[] {
  const isSure = ({ colour, depth, masks }: Pair): boolean => colour.named || depth !== undefined || masks.length > 0;
  const sure = new Map(pairs.filter(isSure).map(({ colour }) => [colour.stem, colour]));
  // Beside a flat folder of frames, a folder with the same names is just another scene.
  const repeats = ({ colour }: Pair): boolean => {
    const original = sure.get(colour.stem);
    return (
      original !== undefined &&
      (original.named || original.folder === '' || colour.folder.startsWith(`${original.folder}/`))
    );
  };
  return [...groupBy(pairs, ({ colour }) => colour.folder)].flatMap(([path, group]) => {
    if (group.some(isSure) || group.filter(repeats).length <= group.length / 2) return group;
    problems.push({
      path,
      message: `its name does not say whether its ${group.length} images are colour, depth or masks, so they are left out`,
    });
    return [];
  });
}

/** Pairs by name or by time, never by position. Problems have paths relative to the dataset. */
export function pair(entries: Entry[]): { pairs: Pair[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const byRole = groupBy(entries, ({ role }) => role);
  const colours = [...groupBy(byRole.get('colour') ?? [], ({ folder, stem }) => `${folder}/${stem}`).values()].map(
    (copies) => {
      // Beside a JPEG, a PNG of the same name is more often depth or a mask than a second photograph.
      const [best, ...rest] = copies.sort(byPreference).reverse();
      for (const { path } of rest)
        problems.push({ path, message: `duplicate colour image: ${best.path} is used instead` });
      return best;
    },
  );
  const [depths, masks] = ['depth', 'mask'].map((role) => matchRole(colours, byRole.get(role) ?? [], problems));
  const pairs = withoutStrayFolders(
    colours.map((colour) => ({ colour, depth: depths.get(colour)?.[0], masks: masks.get(colour) ?? [] })),
    problems,
  );
  if (depths.size > 0)
    for (const { colour, depth } of pairs)
      if (!depth)
        problems.push({
          path: colour.path,
          message: 'no depth map matches this colour image, so its mask comes from colour alone',
        });
  return { pairs, problems };
}
