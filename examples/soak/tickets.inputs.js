const tickets = require('./tickets');

module.exports = {
  include: ['tickets.js'],
  run: (action, ...args) => tickets[action](...args),
  soak: { seconds: 3, keepGoing: true },
  sets: {
    all: [
      { name: 'opening hours', args: ['openingHours', 'Monday'], expect: '9 to 5' },
      { name: 'next ticket', args: ['callNext'] },
      { name: 'complaint', args: ['complain', 'the queue is too long'], expect: 'noted' },
    ],
  },
};
