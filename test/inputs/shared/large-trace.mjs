/** ArchViMP's files for 20 threads of 10 entry functions, with 200 variables in 30 structs and 50 on their own. */
export function largeTrace() {
  const entries = 'main sensor filter planner motor logger radio battery display watchdog'.split(' ');
  const names = Array.from({ length: 200 }, (_, index) =>
    index < 150 ? `${entries[index % 10]}State${Math.floor(index / 10) % 3}.field${index}` : `flag${index}`,
  );
  const type = (index) => ['INT;CONSTANT;', 'DOUBLE;CONSTANT;', 'POINTER;'][index % 3];
  const trace = [];
  const log = [];
  const threads = Array.from({ length: 20 }, (_, index) => ({
    id: 9000 + index,
    entry: index === 0 ? 0 : 1 + (index % 9),
  }));
  const row = (thread, operation, name, address = 0, line = 0) =>
    `09:41:17:647,${thread.id},${operation},${name},${address},,,robot.c,${line}`;
  for (const thread of threads) trace.push(row(thread, 'FUNCTIONCALL', entries[thread.entry]));
  names.forEach((name, index) => {
    log.push(`Variable,${name},{${1000 + index}}`);
    for (const thread of threads) {
      const distance = (thread.entry - (index % 10) + 10) % 10;
      const operations =
        distance === 0
          ? index % 4 === 0
            ? ['LOAD', 'STORE']
            : ['STORE']
          : distance === 1 || distance === 2 + (index % 3)
            ? ['LOAD']
            : [];
      if (operations.length === 0) continue;
      const step = `${entries[thread.entry]}Step${index % 3}`;
      const line = 100 * thread.entry + 10 + (index % 40);
      const rows = operations.map((operation) => row(thread, operation, name, 1000 + index, line));
      trace.push(row(thread, 'FUNCTIONCALL', step), ...rows, row(thread, 'FUNCTIONRETURN', step));
      log.push(`Thread,${entries[thread.entry]},${thread.id}`, `Function,${step}`);
      if (index < 150 || distance === 0) log.push('Accesses,outside,logicalDecisions', ...rows);
      else
        log.push(
          'Accesses,within,logicalDecisions',
          `logicalDecision,START(${line - (line % 20)});,END(${line - (line % 20) + 19})`,
          ...rows,
          'Conditional,ONLY,variable',
        );
    }
  });
  return {
    'shared.txt': names.map((name, index) => `${name},{${1000 + index}},${type(index)}`).join('\n'),
    'trace.txt': trace.join('\n'),
    'paths.txt': log.join('\n'),
  };
}
