/** Set by scripts/build.mjs. */
declare const PACKAGE_VERSION: string;
declare const ENGINE_HASH: string;
