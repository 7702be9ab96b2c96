import type { Hints } from '../core/editing/smart-mark';
import { depthBytes, nearnessOf } from '../core/frame';
import type { Frame } from '../core/frame';
import { emptyMask, square, wholeBox } from '../core/raster';
import type { Box, Field, Saliency } from '../core/raster';
import { resizeLinear, resizeSmooth } from '../core/resample';
import { sigmoid, upsample } from '../core/upsample';
import type { Model } from './model';
import type { Head } from './networks/decoder';
import { PAPER_SIDE, paperStage } from './networks/paper';
import type { PaperArchitecture } from './networks/paper';
import { STUDIO_SIDE, decoderStage, semanticStage } from './networks/studio';
import { onnxRunner } from './onnx/runner';
import type { OnnxOptions } from './onnx/runner';
import { mapValues } from './ops';
import type { Runner, Stage, Values } from './ops';
import { colourPlanes, framePlanes, withHints, writeColour } from './planes';
import { stored } from './weights';

export type Device = NonNullable<OnnxOptions['provider']> | 'tensorflow';
export type Heads = Record<Head, Field>;

/** The inputs of the last stage: what can be computed once for a view, whatever the hints. */
export type Encoded = Values;

/** A model made ready on a device. */
export interface Predictor {
  encode(frame: Frame, view?: Box): Promise<Encoded>;
  /** Only the default architecture takes hints. */
  decode(encoded: Encoded, hints?: Hints): Promise<Heads>;
  /** The result at the frame's own size. */
  saliency(heads: Heads, frame: Frame): Saliency;
  dispose(): Promise<void>;
}

type Open = <Input extends string, Output extends string>(
  stage: Stage<Input, Output>,
) => Promise<Runner<Input, Output>>;

function asFields(values: Values<Head>): Heads {
  return mapValues(values, (data) => ({ ...square(Math.sqrt(data.length)), data }));
}

async function studioPredictor(open: Open): Promise<Predictor> {
  const [semantic, decoder] = [await open(semanticStage), await open(decoderStage)];
  const size = square(STUDIO_SIDE);
  return {
    async encode({ colour, depth }, view = wholeBox(colour)) {
      const planes = framePlanes(resizeSmooth(colour, size, view), depth && nearnessOf(depth, size, view));
      return { planes, ...(await semantic.run({ colour: colourPlanes(planes) })) };
    },
    async decode({ planes, context, affinity, detail }, hints) {
      return asFields(
        await decoder.run({ context, affinity, detail, planes: hints ? withHints(planes, hints) : planes }),
      );
    },
    saliency: ({ s1 }, frame) => upsample(s1, frame),
    dispose: async () => void (await Promise.all([semantic.dispose(), decoder.dispose()])),
  };
}

/** The authors' preprocessing. Without depth, their networks get a black depth image. */
export function paperInputs({ colour, depth }: Frame): Values<'rgb' | 'dep'> {
  const size = square(PAPER_SIDE);
  const grey = (depth ? resizeSmooth(depthBytes(depth), size) : emptyMask(size)).data;
  const repeated = { ...size, data: new Uint8Array(3 * grey.length).map((_, i) => grey[Math.floor(i / 3)]) };
  return mapValues({ rgb: resizeSmooth(colour, size), dep: repeated }, (image) =>
    writeColour(new Float32Array(image.data.length), image),
  );
}

async function paperPredictor(open: Open, architecture: PaperArchitecture): Promise<Predictor> {
  const network = await open(paperStage(architecture));
  return {
    encode: async (frame) => paperInputs(frame),
    decode: async ({ rgb, dep }) => asFields(await network.run({ rgb, dep })),
    saliency({ s1 }, { colour }) {
      const levels = resizeLinear({ ...s1, data: s1.data.map((logit) => 255 * sigmoid(logit)) }, colour, true);
      return { ...levels, data: new Uint8Array(levels.data) };
    },
    dispose: () => network.dispose(),
  };
}

export function openPredictor(
  { architecture, weights, ranges }: Model,
  device: Device,
  options?: Pick<OnnxOptions, 'threads' | 'batch' | 'half'>,
): Promise<Predictor> {
  const open: Open = async (stage) =>
    device === 'tensorflow'
      ? (await import('./tensorflow/runner')).tensorFlowRunner(stage, stored(weights))
      : onnxRunner(stage, stored(weights), { ...options, provider: device, ranges });
  return architecture.name === 'studio' ? studioPredictor(open) : paperPredictor(open, architecture);
}
