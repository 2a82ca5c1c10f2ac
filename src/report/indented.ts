export function indented(lines: string[], spaces = 2): string[] {
  return lines.map((line) => ' '.repeat(spaces) + line);
}
