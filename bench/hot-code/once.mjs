// Runs one step of a workload, and prints what istanbul counted, if it is there.
// lodash decides by the clock, which would make two runs differ.
Date.now = () => 0;
const { step } = await import('./load.mjs');
await step();
console.log(JSON.stringify(globalThis.__coverage__ ?? {}));
