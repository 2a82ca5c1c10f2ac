/** Starting a worker, a message and a worker's exit each order two threads. Messages stay as they are. */
import { syncBuiltinESMExports } from 'node:module';
import { types } from 'node:util';
import threads from 'node:worker_threads';
import { bufferId, identities, joinLedger, ledger } from './buffers';
import { isObject } from './cells';
import { tell } from './facts';
import { hash, MAX_WORKERS } from './ledger';

const HANDOVER = 'path-spectra.shared';
/** Node delivers every message to a port through this method. */
const DISPATCH = Symbol.for('nodejs.internal.kHybridDispatch');
/** How many values of one message are searched for buffers and ports. */
const MAX_PARTS = 2000;

export interface ThreadIdentity {
  /** The same for all the threads of a process. Process ids come round again, so it has the time too. */
  process: string;
  worker: number;
  script: string;
}

interface Handover extends ThreadIdentity {
  memory: SharedArrayBuffer;
  channel: number;
}

type Method = (this: object, ...values: unknown[]) => unknown;

export function watchMessages(): ThreadIdentity {
  const own = threads.getEnvironmentData(HANDOVER) as Handover | undefined;
  const identity = own ?? {
    process: `${Date.now()}-${process.pid}-${threads.threadId}`,
    worker: 0,
    script: '',
  };
  threads.setEnvironmentData(HANDOVER, undefined!);
  const { Worker, MessagePort, BroadcastChannel, parentPort } = threads;
  const workers = new WeakMap<object, Handover>();
  const before = (owner: object, name: string | symbol, spy: Method): void => {
    const methods = owner as Record<string | symbol, Method>;
    const value = new Proxy(methods[name], {
      apply: (original, self: object, values) => (
        spy.apply(self, values),
        Reflect.apply(original, self, values)
      ),
    });
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  };
  for (const { prototype } of [Worker, MessagePort]) {
    before(prototype, 'postMessage', function (message) {
      send(identities.get(this), message);
    });
  }
  before(MessagePort.prototype, DISPATCH, function (message, type) {
    if (type === 'message') receive(identities.get(this), message);
  });
  before(Worker.prototype, 'emit', function (event, message) {
    const handover = workers.get(this);
    if (event === 'message') receive(handover?.channel, message);
    if (!handover || (event !== 'exit' && event !== 'error')) return;
    ledger().outlive(handover.worker);
    ledger().acquire(hash(handover.channel + 1, 0));
  });
  const broadcastKey = (channel: object): number =>
    [...(channel as threads.BroadcastChannel).name].reduce(
      (sum, letter) => hash(sum, letter.charCodeAt(0)),
      1,
    );
  before(BroadcastChannel.prototype, 'postMessage', function () {
    ledger().release(broadcastKey(this));
  });
  before(BroadcastChannel.prototype, 'dispatchEvent', function () {
    ledger().acquire(broadcastKey(this));
  });

  const replacements = {
    Worker: new Proxy(Worker, {
      construct(original, values: ConstructorParameters<typeof Worker>, target) {
        const [script, options] = values;
        const handover: Handover = {
          process: identity.process,
          memory: ledger().memory,
          worker: ledger().newWorker(),
          channel: ledger().newId(),
          script: options?.eval ? 'eval' : String(script).split(/[/\\]/).pop()!.slice(0, 60),
        };
        if (handover.worker === MAX_WORKERS)
          tell({
            is: 'note',
            text: `Only the first ${MAX_WORKERS} threads of a process are checked for data races.`,
          });
        send(handover.channel, options?.workerData);
        threads.setEnvironmentData(HANDOVER, handover);
        const worker = Reflect.construct(original, values, target) as object;
        threads.setEnvironmentData(HANDOVER, undefined!);
        identities.set(worker, handover.channel);
        workers.set(worker, handover);
        return worker;
      },
    }),
    MessageChannel: new Proxy(threads.MessageChannel, {
      construct(original, values, target) {
        const channel = Reflect.construct(original, values, target) as threads.MessageChannel;
        const id = ledger().newId();
        identities.set(channel.port1, id).set(channel.port2, id + 1);
        return channel;
      },
    }),
    receiveMessageOnPort: new Proxy(threads.receiveMessageOnPort, {
      apply(original, _, [port]: [threads.MessagePort]) {
        const received = original(port);
        if (received) receive(identities.get(port), received.message);
        return received;
      },
    }),
  };
  Object.assign(threads, replacements);
  Object.assign(globalThis, { MessageChannel: replacements.MessageChannel });
  syncBuiltinESMExports();

  if (!own || !parentPort) return identity;
  joinLedger(own.memory, own.worker);
  identities.set(parentPort, own.channel + 1);
  receive(own.channel + 1, threads.workerData);
  process.on('exit', () => ledger().release(hash(own.channel + 1, 0)));
  return own;
}

/** Node's own ports, such as those that carry a worker's output, have no identity and order nothing. */
function send(end: number | undefined, message: unknown): void {
  if (end === undefined) return;
  for (const part of partsOf(message)) {
    ledger().send(
      end,
      types.isSharedArrayBuffer(part) ? bufferId(part) : (identities.get(part) ?? ledger().newId()),
    );
  }
  ledger().release(hash(end, 0));
}

function receive(end: number | undefined, message: unknown): void {
  if (end === undefined) return;
  ledger().acquire(hash(end ^ 1, 0));
  for (const part of partsOf(message)) {
    const id = ledger().receive(end ^ 1);
    if (id !== undefined) identities.set(part, id);
  }
}

/** The shared buffers and ports in a message, in an order that its copy has too. No getter runs. */
function partsOf(message: unknown): object[] {
  const parts: object[] = [];
  const seen = new Set([message]);
  const add = (value: unknown): void => void (isObject(value) && seen.size < MAX_PARTS && seen.add(value));
  for (const value of seen) {
    if (!isObject(value) || types.isProxy(value)) continue;
    if (types.isSharedArrayBuffer(value) || value instanceof threads.MessagePort) parts.push(value);
    else if (ArrayBuffer.isView(value)) add(value.buffer);
    else if (types.isMap(value) || types.isSet(value)) (value as Set<unknown>).forEach(add);
    else if (Array.isArray(value)) value.slice(0, MAX_PARTS).forEach(add);
    else for (const key of Object.keys(value)) add(Object.getOwnPropertyDescriptor(value, key)!.value);
  }
  return parts;
}
