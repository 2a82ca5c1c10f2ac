import type { PageMessage } from '../src/report/page/protocol';

interface Editor {
  postMessage(message: PageMessage): void;
  /** Outlives the page while its tab is hidden. */
  getState(): { section?: string } | undefined;
  setState(state: { section?: string }): void;
}

declare const acquireVsCodeApi: (() => Editor) | undefined;

/** Absent in the HTML report. */
export const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;
