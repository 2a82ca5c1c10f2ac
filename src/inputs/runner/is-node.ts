import { basename } from 'node:path';

export const isNode = (program: string): boolean => /^node(js)?(\.exe)?$/i.test(basename(program));
