// What the published types of istanbul-lib-report leave out or misspell.
import 'istanbul-lib-report';

declare module 'istanbul-lib-report' {
  interface Context {
    getXMLWriter(content: ContentWriter): XmlWriter;
  }
  interface ContentWriter {
    write(text: string): void;
  }
}
