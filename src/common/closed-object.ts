import * as z from 'zod';

/** An object that refuses other keys, and then lists its own. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).filter((key) => key !== '$schema');
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? `Use one of: ${keys.join(', ')}.` : undefined),
  });
}
