import * as z from 'zod';
import { joinRelative } from './walk';
import type { Folder } from './walk';

export type Role = 'colour' | 'depth' | 'mask';
/** `other` is an image of the scene that we have no use for, such as normals or a prediction. */
type Kind = Role | 'other';

/** Folders that the user picked, relative to the dataset. */
export const layoutSchema = z.object({ colour: z.string(), depth: z.string().optional(), mask: z.string().optional() });
export type Layout = z.infer<typeof layoutSchema>;

/** In order of precedence: `aligned_depth_to_color` is depth, and `depth_vis` is neither. */
const VOCABULARY: [Kind, string][] = [
  [
    'other',
    'normal normals edge edges contour contours pred preds prediction predictions vis preview previews thumbnails thumbs overlay overlays hha infrared confidence flow',
  ],
  ['depth', 'depth depths depthmap depthmaps rawdepth rawdepths dep dpt disparity disparities disp'],
  [
    'mask',
    'gt gts mask masks label labels annotation annotations anno groundtruth truth seg segmentation segmentations instance instances alpha matte',
  ],
  ['colour', 'rgb rgbs color colors colour colours jpegimages image images img imgs photo photos'],
];
const KINDS = new Map(VOCABULARY.flatMap(([kind, words]) => words.split(' ').map((word) => [word, kind] as const)));
const FILLER = new Set(
  'ground map maps sync aligned to raw jpeg png jpg visib class object filled registered left'.split(' '),
);
const SPLITS = new Set('train training val valid validation test testing'.split(' '));
const ABBREVIATIONS = new Map<string, Role>([
  ['d', 'depth'],
  ['r', 'colour'],
  ['c', 'colour'],
  ['m', 'mask'],
]);
const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\p{ASCII}]+/gu;

interface Name {
  kind?: Kind;
  /** The words that are left without those that name a role. */
  rest: string[];
}

function readName(name: string): Name {
  const words = (name.match(WORD) ?? []).map((word) => word.toLowerCase());
  const rest = words.filter((word) => !KINDS.has(word) && !FILLER.has(word));
  return {
    rest,
    kind:
      rest.length === words.length
        ? undefined
        : VOCABULARY.find(([kind]) => words.some((word) => KINDS.get(word) === kind))?.[0],
  };
}

function readStem(stem: string): Name {
  const name = readName(stem);
  const letter = ABBREVIATIONS.get(/[\d_.-]([a-z])$/i.exec(stem)?.[1].toLowerCase() ?? '');
  return name.kind || !letter ? name : { kind: letter, rest: name.rest.slice(0, -1) };
}

export interface Entry {
  /** From the root, with forward slashes. */
  path: string;
  folder: string;
  stem: string;
  extension: string;
  role: Role;
  /** Whether a folder's name gives the role. An image that nothing names is taken for colour. */
  named: boolean;
  /** The folder's path without its role, which the files of one frame share. */
  scene: string;
  /** The same, without any words that stand beside the role in a folder's name, splits apart. */
  roughScene: string;
  /** The stem without its role. */
  words: string[];
}

interface Place {
  kind?: Kind;
  scene: string[];
  roughScene: string[];
}

/** `train_images` names a role. `depth_study_2019` only does beside a folder with another role. */
function placesOf(folders: Folder[]): Map<string, Place> {
  const split = (path: string): [parent: string, name: string] => [
    path.slice(0, Math.max(0, path.lastIndexOf('/'))),
    path.slice(path.lastIndexOf('/') + 1),
  ];
  const siblingKinds = new Map<string, Set<Kind | undefined>>();
  for (const { path } of folders.slice(1)) {
    const [parent, name] = split(path);
    siblingKinds.set(parent, (siblingKinds.get(parent) ?? new Set()).add(readName(name).kind));
  }
  const places = new Map<string, Place>([['', { scene: [], roughScene: [] }]]);
  for (const { path } of folders.slice(1)) {
    const [parent, folderName] = split(path);
    const above = places.get(parent) ?? { scene: [], roughScene: [] };
    const { kind, rest } = readName(folderName);
    const splits = rest.filter((word) => SPLITS.has(word));
    const besideAnother = [...(siblingKinds.get(parent) ?? [])].some((other) => other && other !== kind);
    if (kind && (besideAnother || splits.length === rest.length)) {
      // In `depth/images`, the outer name says more.
      const inherited = kind === 'colour' && !besideAnother ? above.kind : undefined;
      places.set(path, {
        kind: inherited ?? kind,
        scene: [...above.scene, ...rest],
        roughScene: [...above.roughScene, ...splits],
      });
    } else {
      places.set(path, {
        kind: above.kind,
        scene: [...above.scene, folderName],
        roughScene: [...above.roughScene, folderName],
      });
    }
  }
  return places;
}

function pickedPlace(path: string, layout: Layout): Place {
  const matches = (Object.entries(layout) as [Role, string | undefined][]).flatMap(([role, picked]) =>
    picked === '' || picked === path || path.startsWith(`${picked}/`) ? [{ role, picked: picked ?? '' }] : [],
  );
  if (matches.length === 0) return { kind: 'other', scene: [], roughScene: [] };
  const { role, picked } = matches.reduce((deepest, match) =>
    match.picked.length > deepest.picked.length ? match : deepest,
  );
  const scene = path.slice(picked.length).split('/').filter(Boolean);
  return { kind: role, scene, roughScene: scene };
}

/** Decides from names alone what each image is. */
export function classify(folders: Folder[], layout?: Layout): Entry[] {
  const places = placesOf(folders);
  return folders.flatMap(({ path: folder, images }) => {
    const place = layout ? pickedPlace(folder, layout) : places.get(folder)!;
    const [scene, roughScene] = [place.scene, place.roughScene].map((parts) => parts.join('/').normalize());
    const files = images.map((name) => {
      const dot = name.lastIndexOf('.');
      const stem = name.slice(0, dot).normalize();
      return { name, stem, extension: name.slice(dot + 1).toLowerCase(), ...readStem(stem) };
    });
    // A file's own name counts where its folder mixes roles. In `RGB/`, `mask_seller.jpg` is a photograph.
    const kindsByWords = new Map<string, Kind>();
    const strongly = files.filter(({ stem, kind }) => kind && kind !== 'colour' && readName(stem).kind);
    let mixed = !place.kind && strongly.length >= files.length / 5;
    for (const { rest, kind = 'colour' } of files.some(({ kind }) => kind && kind !== place.kind) ? files : []) {
      const key = rest.join(' ');
      mixed ||= (kindsByWords.get(key) ?? kind) !== kind;
      kindsByWords.set(key, kind);
    }
    const pngs = new Set(
      files.some(({ extension }) => extension === 'raw')
        ? files.filter(({ extension }) => extension === 'png').map(({ stem }) => stem)
        : [],
    );
    return files.flatMap(({ name, stem, extension, kind: own, rest }): Entry[] => {
      const ownCounts =
        mixed &&
        own &&
        (place.kind === undefined ||
          place.kind === 'colour' ||
          own === 'other' ||
          (own === 'colour' && place.kind === 'depth'));
      const kind = ownCounts ? own : place.kind;
      if (kind === 'other' || (extension === 'raw' && (kind !== 'depth' || !pngs.has(stem)))) return [];
      const words = mixed ? rest : readName(stem).rest;
      return [
        {
          path: joinRelative(folder, name),
          folder,
          stem,
          extension,
          role: kind ?? 'colour',
          named: place.kind !== undefined,
          scene,
          roughScene,
          words,
        },
      ];
    });
  });
}
