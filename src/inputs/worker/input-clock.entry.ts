/** Preloaded into a command whose input sets `now`. */
import { NOW_VARIABLE, setClock } from './clock';

const now = process.env[NOW_VARIABLE];
if (now) setClock(JSON.parse(now) as string | number);
