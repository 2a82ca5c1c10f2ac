// Writes schemas/inputs.schema.json from the schema that the product checks inputs files with. Build first.
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import api from '../dist/api.cjs';

const filepath = 'schemas/inputs.schema.json';
const text = JSON.stringify(api.inputsJsonSchema(), null, 2);
writeFileSync(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
