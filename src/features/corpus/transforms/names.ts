export const TRANSFORM_NAMES = [
  'rename-params',
  'reorder-params',
  'rename-function',
  'dead-code',
  'comment',
  'move-body',
  'void-call',
  'training-comment',
  'random',
] as const;

export type TransformName = (typeof TRANSFORM_NAMES)[number];
export type SingleTransform = Exclude<TransformName, 'random'>;
