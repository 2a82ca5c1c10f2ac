/** Selection is worth its while only if it is quick, and this part of the library loads sooner alone. */
export * from './impact';
export { openProfile } from './store';
