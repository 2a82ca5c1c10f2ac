import type { Span } from '../common/lines';
import type { ProfiledFile } from '../profile/profile';
import { type Colors, printable } from './terminal';

const CONTEXT = 2;
const WIDTH = 110;

/** The lines around a span, with the span underlined. A long line, as in minified code, is cut around it. */
export function codeFrame({ lines }: ProfiledFile, span: Span, colors: Colors): string[] {
  const { line, column } = lines.positionAt(span.start);
  const from = column + 20 > WIDTH ? column - WIDTH / 2 : 0;
  const shown = (text: string): string => printable(text.replaceAll('\t', '  '));
  let last = Math.min(line + CONTEXT, lines.count);
  while (last > line && lines.lineText(last).trim() === '') last--;

  const frame: string[] = [];
  const gutter = (label: string): string => colors.dim(`${label.padStart(String(last).length)} |`);
  for (let at = Math.max(line - CONTEXT, 1); at <= last; at++) {
    const whole = lines.lineText(at);
    const text = whole.slice(from, from + WIDTH);
    const code = shown(text) + (whole.length > from + WIDTH ? '…' : '');
    frame.push(`${at === line ? colors.red('>') : ' '} ${gutter(String(at))} ${code}`.trimEnd());
    if (at !== line) continue;
    const indent = shown(text.slice(0, column - from)).length;
    const length = shown(text.slice(column - from, column - from + span.end - span.start)).length;
    frame.push(`  ${gutter('')} ${' '.repeat(indent)}${colors.red('^'.repeat(Math.max(length, 1)))}`);
  }
  return frame;
}
