/** Set by scripts/build.mjs. */
declare const PACKAGE_VERSION: string;
declare const ENGINE_HASH: string;

/** A bundle's import of itself, which the build leaves as it is. */
declare module '*?again';
