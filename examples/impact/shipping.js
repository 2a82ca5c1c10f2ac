const FREE_FROM = 50;
const HEAVY_KG = 20;

function shipping(total, kilograms) {
  if (kilograms > HEAVY_KG) return 15;
  if (total >= FREE_FROM) return 0;
  return 5;
}

function label(cost) {
  return cost === 0 ? 'free' : `${cost} EUR`;
}

module.exports = { shipping, label };
