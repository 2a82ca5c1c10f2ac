/** Istanbul's reporters: a bundle of their own, loaded only when one is asked for. */
import { createCoverageMap, type FileCoverageData } from 'istanbul-lib-coverage';
import { type ContentWriter, type Context, createContext, type XmlWriter } from 'istanbul-lib-report';
import Clover from 'istanbul-reports/lib/clover/index.js';
import Cobertura from 'istanbul-reports/lib/cobertura/index.js';
import JsonSummary from 'istanbul-reports/lib/json-summary/index.js';
import LcovOnly from 'istanbul-reports/lib/lcovonly/index.js';
import TextSummary from 'istanbul-reports/lib/text-summary/index.js';
import Text from 'istanbul-reports/lib/text/index.js';
import { BundledHtmlReport } from './istanbul-html';
import { escapeMarkup } from './markup';

const REPORTS = {
  clover: Clover,
  cobertura: Cobertura,
  html: BundledHtmlReport,
  'json-summary': JsonSummary,
  lcovonly: LcovOnly,
  text: Text,
  'text-summary': TextSummary,
};

export type IstanbulReport = keyof typeof REPORTS;

export interface IstanbulInput {
  files: Iterable<FileCoverageData>;
  dir: string;
  sourceOf(path: string): string;
}

/** Returns a function that runs one report and gives what it printed. */
export function istanbulReports({
  files,
  dir,
  sourceOf,
}: IstanbulInput): (name: IstanbulReport, options: Record<string, unknown>) => string {
  const coverageMap = createCoverageMap();
  for (const file of files) coverageMap.addFileCoverage(file);
  const context = createContext({ dir, coverageMap, sourceFinder: sourceOf });
  escapeFileNames(context);
  const printed = capturePrinting(context);
  return (name, options) => {
    new REPORTS[name](options).execute(context);
    return printed.splice(0).join('');
  };
}

function capturePrinting({ writer }: Context): string[] {
  const printed: string[] = [];
  const writeFile = writer.writeFile.bind(writer);
  writer.writeFile = (file) => {
    const content = writeFile(file);
    if (file === null || file === '-') content.write = (text) => void printed.push(text);
    return content;
  };
  return printed;
}

/** The XML reporters write paths as they are, so that a folder named `R&D` would break the document. */
function escapeFileNames(context: Context): void {
  const getXMLWriter = context.getXMLWriter.bind(context);
  context.getXMLWriter = (content: ContentWriter): XmlWriter => {
    const xml = getXMLWriter(content);
    const openTag = xml.openTag.bind(xml);
    const inlineTag = xml.inlineTag.bind(xml);
    xml.openTag = (tag, attributes: Record<string, string> = {}) => {
      // Cobertura's reporter escapes names, and Clover's does not.
      const isClover = tag === 'file' || (tag === 'package' && !('line-rate' in attributes));
      const raw = ['filename', 'path', ...(isClover ? ['name'] : [])].filter((key) => key in attributes);
      openTag(tag, {
        ...attributes,
        ...Object.fromEntries(raw.map((key) => [key, escapeMarkup(attributes[key])])),
      });
    };
    xml.inlineTag = (tag, attributes, text) => inlineTag(tag, attributes, text && escapeMarkup(text));
    return xml;
  };
}
