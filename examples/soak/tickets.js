const QUEUE_LENGTH = 50;
const desks = ['north', 'south'];
const log = [];
let issued = 0;

/** Fails once in a while: the last ticket of a round gets a desk that doesn't exist. */
function callNext() {
  issued = (issued % QUEUE_LENGTH) + 1;
  let desk = 0;
  if (issued >= QUEUE_LENGTH / 2) desk++;
  if (issued >= QUEUE_LENGTH) desk++;
  return `Go to the ${desks[desk].toUpperCase()} desk`;
}

/** Leaks: nothing ever empties the log. */
function complain(text) {
  log.push({ text, words: text.split(' '), at: new Date() });
  return 'noted';
}

function openingHours(day) {
  return day === 'Sunday' ? 'closed' : '9 to 5';
}

module.exports = { callNext, complain, openingHours };
