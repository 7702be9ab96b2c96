import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { calibrated } from '../../models/calibration';
import { readCheckpoint } from '../../models/import/checkpoint';
import { recognise } from '../../models/import/recognise';
import { encodeModel } from '../../models/model';
import { FileError } from '../errors';
import { writeDurably } from '../files';

export async function convertCheckpoint(file: string, out: string): Promise<string> {
  const model = await readFile(file)
    .then((bytes) => recognise(readCheckpoint(bytes), `Imported from ${basename(file)}`))
    .catch((cause: unknown) => Promise.reject(new FileError(file, cause)));
  await writeDurably(out, encodeModel(await calibrated(model)));
  return model.architecture.name;
}
