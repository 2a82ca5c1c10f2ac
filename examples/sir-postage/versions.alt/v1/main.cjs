// Prices parcels. Usage: main.cjs [--express] [--member] < parcels
// Each input line is: zone grams longest-side-in-cm. Prices are in cents.
const { readFileSync } = require('node:fs');

const BASE_PRICES = { home: 400, europe: 900, world: 1600 };

function weightCharge(grams) {
  if (grams <= 500) return 0;
  return Math.floor((grams - 500) / 500) * 120;
}

function price(zone, grams, side, { express, member }) {
  let cents = BASE_PRICES[zone] + weightCharge(grams);
  if (side > 60) {
    cents += zone === 'home' ? 300 : 800;
  }
  if (express) {
    cents *= 2;
  }
  if (member && !express) {
    cents -= 100;
  }
  return cents;
}

const options = { express: process.argv.includes('--express'), member: process.argv.includes('--member') };
for (const line of readFileSync(0, 'utf8').split('\n')) {
  if (line.trim() === '') continue;
  const [zone, grams, side] = line.trim().split(/\s+/);
  if (Object.hasOwn(BASE_PRICES, zone) && grams <= 20000) {
    console.log(price(zone, Number(grams), Number(side), options));
  } else {
    console.log('refused');
    process.exitCode = 1;
  }
}
