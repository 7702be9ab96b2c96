import { weightsFor } from '../model';
import type { Model } from '../model';
import type { BackboneName } from '../networks/backbones';
import type { PaperArchitecture } from '../networks/paper';
import { stored } from '../weights';
import type { Weights } from '../weights';

/** A tensor that only this backbone has, among those not ruled out before it. */
const SIGNATURES: [BackboneName, string][] = [
  ['vgg16', 'rgb_sout.vgg.28.weight'],
  ['vgg11', 'rgb_sout.vgg.18.weight'],
  ['res2net50', 'rgb_stream.backbone.layer1.0.convs.0.weight'],
  ['resnet50', 'rgb_stream.backbone.conv3.weight'],
];

/** Works out which of the paper's networks a checkpoint's tensors belong to. */
export function recognise(weights: Weights, origin: string): Model {
  const name = SIGNATURES.find(([, tensor]) => weights.has(tensor))?.[0];
  if (!name) throw new Error('its tensors are not those of BiANet on VGG-16, VGG-11, ResNet-50 or Res2Net-50');
  const names = [...weights.keys()];
  const has = (pattern: RegExp): boolean => names.some((tensor) => pattern.test(tensor));
  const architecture: PaperArchitecture = {
    name,
    mbamLevels: new Set(names.filter((tensor) => tensor.includes('.aspp1.')).map((tensor) => tensor.split('.')[1]))
      .size,
    depth: has(/^dep_/),
    foregroundFirst: has(/\.(ori|ff)_/),
    backgroundFirst: has(/\.(rev|bf)_/),
  };
  return {
    architecture,
    origin,
    licence: 'That of the imported checkpoint',
    weights: weightsFor(architecture, stored(weights)),
  };
}
