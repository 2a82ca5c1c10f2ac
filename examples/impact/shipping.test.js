const { equal } = require('node:assert/strict');
const { test } = require('node:test');
const { label, shipping } = require('./shipping');

test('a small order pays', () => equal(shipping(10, 1), 5));
test('an order of exactly 50 is free', () => equal(shipping(50, 1), 0));
test('a heavy order pays more', () => equal(shipping(90, 30), 15));
test('nothing to pay reads "free"', () => equal(label(0), 'free'));
test('a cost has its currency', () => equal(label(5), '5 EUR'));
