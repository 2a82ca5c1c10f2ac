import { preloadOption } from './inherited';

/** A `node` for the front of `PATH`: it puts the preload back in `NODE_OPTIONS`, and runs the next `node`. */
export function nodeShim(preload: string): string {
  const option = `'${preloadOption(preload).replaceAll("'", `'\\''`)}'`;
  return `#!/bin/sh
option=${option}
case "$NODE_OPTIONS" in *"$option"*) ;; *) export NODE_OPTIONS="$option\${NODE_OPTIONS:+ $NODE_OPTIONS}" ;; esac
here="\${0%/*}:"
while case "$PATH" in *"$here"*) true ;; *) false ;; esac; do PATH="\${PATH%%"$here"*}\${PATH#*"$here"}"; done
exec node "$@"
`;
}
