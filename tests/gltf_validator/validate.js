// Runs Khronos's validator on each file that is named. Errors and warnings fail; hints do not.
'use strict';
const fs = require('fs');
const validator = require('gltf-validator');

async function main(paths) {
  for (const path of paths) {
    const bytes = new Uint8Array(fs.readFileSync(path));
    const {issues} = await validator.validateBytes(bytes, {maxIssues: 0});
    console.log(`${path}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    for (const issue of issues.messages.filter(each => each.severity <= 1)) {
      console.log(`  ${issue.code} at ${issue.pointer ?? issue.offset}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
}

main(process.argv.slice(2)).catch(failure => {
  console.error(failure);
  process.exitCode = 1;
});
