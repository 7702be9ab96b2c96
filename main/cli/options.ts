import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import type { Polarity } from '../../core/depth';
import { DEVICE_CHOICES } from '../inference/devices';
import type { DeviceChoice } from '../inference/devices';
import type { JsonOption } from './output';

export interface FolderOptions extends JsonOption {
  workspace?: string;
  polarity?: Polarity;
}

export interface ModelOptions extends FolderOptions {
  model: string;
  device: DeviceChoice;
  depth: boolean;
}

export function numberBetween(low: number, high: number, whole = true): (text: string) => number {
  return (text) => {
    const value = text.trim() ? Number(text) : NaN;
    if (!(value >= low && value <= high) || (whole && !Number.isInteger(value)))
      throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from ${low} to ${high}.`);
    return value;
  };
}

export const parseSeed = numberBetween(0, 2 ** 31 - 1);

export function deviceOption(): Option {
  return new Option('--device <device>', 'where the model runs').choices(DEVICE_CHOICES).default('auto');
}

export function folderCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('<folder>', 'the dataset')
    .option('--workspace <dir>', 'where the edits are, if not in the dataset')
    .addOption(
      new Option('--polarity <polarity>', 'how to read depth values, if the guess is wrong').choices([
        'near-is-small',
        'near-is-large',
      ]),
    )
    .option('--json', 'print one JSON value');
}

export function modelCommand(program: Command, name: string, description: string): Command {
  return folderCommand(program, name, description)
    .option('--model <model>', 'a model’s file or name', 'default')
    .addOption(deviceOption())
    .option('--no-depth', 'use colour alone');
}
