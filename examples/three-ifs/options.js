function options(bold, italic, underline) {
  if (bold) console.log('bold');
  if (italic) console.log('italic');
  if (underline) console.log('underline');
  return 'done';
}

module.exports = { options };
