export function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
