// Loads a .heapsnapshot with the code of Chrome's DevTools, and prints what it makes of it.
// Arguments: the folder of the package chrome-devtools-mcp, which bundles that code, and the file.
import { readFileSync } from "node:fs";

const [bundle, file] = process.argv.slice(2);
const folder = `${bundle}/out/Default/gen/src/third_party`;
const { DevTools } = await import(`${folder}/index.js`);
const { HeapSnapshotProxy, HeapSnapshotModel } = DevTools.HeapSnapshotModel;
const worker = new HeapSnapshotProxy.HeapSnapshotWorkerProxy(
  () => {},
  DevTools.Common.Console.Console.instance(),
  `file://${folder}/devtools-heap-snapshot-worker.js`,
);
const snapshot = await new Promise(async (resolve) => {
  const loader = worker.createLoader(1, resolve);
  await loader.write(readFileSync(file, "utf8"));
  await loader.close();
});
const classes = await snapshot.aggregatesWithFilter(new HeapSnapshotModel.NodeFilter());
const rows = Object.values(classes).map((c) => [c.name, [c.count, c.self, c.maxRet]]);
console.log(JSON.stringify(Object.fromEntries(rows)));
worker.dispose();
