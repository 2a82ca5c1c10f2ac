// The package finds its reporters and assets at run time, which a bundle can't, so they are imported by path.
declare module 'istanbul-reports/lib/html/assets/*' {
  const bytes: Uint8Array;
  export default bytes;
}

declare module 'istanbul-reports/lib/*' {
  import { ReportBase } from 'istanbul-lib-report';
  export default class Report extends ReportBase {
    constructor(options: Record<string, unknown>);
  }
}
