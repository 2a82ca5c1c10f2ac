import { INSERTION_END, INSERTION_START, SHARED_RUNTIME } from '../../runtime/shared/table';

/** A frame whose probes only pass their value on: the third argument for some, the first for others. */
const IDLE_FRAME =
  'new Proxy({},{get:(_,name)=>(a,b,c)=>/^(get|readAt)$/.test(name)?c:/^(awaits|returns|leave|resume)$/.test(name)?a:b})';

/** A compiler may keep the marks round an insertion and yet move them, but then it also puts blanks round the `=`. */
const AS_INSERTED = new RegExp(`\\*/[;{](const|var) ${SHARED_RUNTIME}\\d+=`);

/** A function's text as the program wrote it or, if a compiler has printed it anew, as one that runs without us. */
export function withoutSharedProbes(text: string): string {
  if (AS_INSERTED.test(text)) {
    const [own, ...insertions] = text.split(INSERTION_START);
    // An arrow function's text ends inside the insertion that closes its body.
    return own + insertions.map((part) => part.split(INSERTION_END)[1] ?? '').join('');
  }
  return text
    .replace(new RegExp(`${SHARED_RUNTIME}File\\(\\)\\.enter\\([^)]*\\)`, 'g'), () => IDLE_FRAME)
    .replaceAll(`${SHARED_RUNTIME}File().scope`, '0');
}
