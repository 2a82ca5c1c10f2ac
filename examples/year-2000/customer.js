/** Sorts a customer for a mailing. Years are kept as two digits, to save space. */
function describe(born, year, hasDegree, purchases) {
  const age = (year % 100) - (born % 100);
  const words = [];
  if (age < 15) {
    words.push('child');
  } else {
    words.push('adult');
  }
  if (hasDegree) {
    words.push('graduate');
  }
  if (purchases > 3) {
    words.push('regular');
  }
  return words.join(', ');
}

module.exports = { describe };
