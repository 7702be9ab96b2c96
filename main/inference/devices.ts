import { existsSync } from 'node:fs';
import packageJson from '../../package.json';
import { meanDifference } from '../../core/raster';
import type { Saliency } from '../../core/raster';
import type { Device } from '../../models/predictor';
import { messageOf } from '../errors';
import { DEFAULT_MODEL } from '../paths';
import { changeSettings, readSettings } from '../settings';
import { Inference } from './inference';

export const DEVICE_CHOICES = ['auto', 'cpu', 'gpu', 'tensorflow'] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

export const DEVICE_NAMES: Record<Device, string> = {
  cpu: 'CPU',
  cuda: 'CUDA',
  webgpu: 'WebGPU',
  dml: 'DirectML',
  coreml: 'CoreML',
  tensorflow: 'TensorFlow',
};
const ONNX_GPUS: Partial<Record<NodeJS.Platform, Device[]>> = {
  linux: ['cuda', 'webgpu'],
  win32: ['dml', 'webgpu'],
  darwin: ['coreml', 'webgpu'],
};
/** The CPU runs int8 and the others floats, so their maps differ a little. In grey levels, on average. */
const MOST_DIFFERENCE = 1;
/** Long enough to compile shaders. A software adapter needs longer, and so is never picked for speed. */
const QUICK_PROBE_SECONDS = 15;
const PATIENT_PROBE_SECONDS = 240;

export type Trial = { device: Device } & ({ milliseconds: number; onGpu: boolean } | { failure: string });

async function probe(
  device: Device,
  patient: boolean,
): Promise<{ milliseconds: number; onGpu: boolean; saliency: Saliency }> {
  const inference = new Inference(device);
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>(
    (_, reject) =>
      (timer = setTimeout(
        () => reject(new Error('it is too slow')),
        1000 * (patient ? PATIENT_PROBE_SECONDS : QUICK_PROBE_SECONDS),
      )),
  );
  try {
    return await Promise.race([inference.run('probe', DEFAULT_MODEL, { runs: patient ? 1 : 4 }), timeout]);
  } finally {
    clearTimeout(timer);
    inference.stop();
  }
}

/** Runs the model on the CPU and on every other device of this platform, and checks each against the CPU. */
export async function tryDevices(patient = false): Promise<Trial[]> {
  const reference = await probe('cpu', patient);
  const trials: Trial[] = [{ device: 'cpu', milliseconds: reference.milliseconds, onGpu: false }];
  for (const device of [...(ONNX_GPUS[process.platform] ?? []), 'tensorflow' as const]) {
    try {
      const { saliency, milliseconds, onGpu } = await probe(device, patient);
      trials.push(
        meanDifference(saliency, reference.saliency) <= MOST_DIFFERENCE
          ? { device, milliseconds, onGpu }
          : { device, failure: 'its result differs from the CPU’s' },
      );
    } catch (error) {
      trials.push({ device, failure: messageOf(error) });
    }
  }
  return trials;
}

function fastest(trials: Trial[], needsGpu: boolean): Device | undefined {
  const working = trials.flatMap((trial) => ('failure' in trial || (needsGpu && !trial.onGpu) ? [] : [trial]));
  return working.sort((a, b) => a.milliseconds - b.milliseconds)[0]?.device;
}

export async function rememberFastest(trials: Trial[]): Promise<Device> {
  const name = fastest(trials, false) ?? 'cpu';
  // Without a place for settings, the trials are simply run again next time.
  await changeSettings(() => ({ device: { name, version: packageJson.version } })).catch(() => {});
  return name;
}

function mayHaveGpu(): boolean {
  return process.platform !== 'linux' || ['/dev/dri', '/dev/nvidia0', '/dev/dxg'].some((path) => existsSync(path));
}

export async function chooseDevice(choice: DeviceChoice): Promise<Device> {
  if (choice === 'cpu' || choice === 'tensorflow') return choice;
  if (choice === 'gpu') {
    const device = fastest(await tryDevices(true), true);
    if (!device) throw new Error('No GPU works on this machine. `bianet doctor` says why');
    return device;
  }
  if (!mayHaveGpu()) return 'cpu';
  const { device } = await readSettings();
  return device?.version === packageJson.version && device.name in DEVICE_NAMES
    ? (device.name as Device)
    : rememberFastest(await tryDevices());
}
