// A template: Ed25519 from Node's own library, through the lines of docs/reference/languages.md.
"use strict";
const crypto = require("node:crypto");
const { createInterface } = require("node:readline");

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const nextLine = async () => (await lines.next()).value;
const fromField = (field) => Buffer.from(field === "-" ? "" : field, "hex");
const toField = (bytes) => bytes.toString("hex") || "-";

// RFC 8410 puts these bytes before a raw key.
const der = (header, key) => Buffer.concat([Buffer.from(header, "hex"), key]);
const privateKey = (seed) =>
  crypto.createPrivateKey({ key: der("302e020100300506032b657004220420", seed), format: "der", type: "pkcs8" });
const publicKey = (point) =>
  crypto.createPublicKey({ key: der("302a300506032b6570032100", point), format: "der", type: "spki" });

// Each gives its fields, or null to refuse.
const operations = {
  keypair(seed) {
    const point = Buffer.from(privateKey(seed).export({ format: "jwk" }).x, "base64url");
    return [point, Buffer.concat([seed, point])];
  },
  sign(secretKey, message) {
    const signature = crypto.sign(null, message, privateKey(secretKey.subarray(0, 32)));
    return [Buffer.concat([signature, message])];
  },
  verify(point, signed) {
    const [signature, message] = [signed.subarray(0, 64), signed.subarray(64)];
    return crypto.verify(null, message, publicKey(point), signature) ? [message] : null;
  },
};

async function serve() {
  console.log("ready");
  for (let request; (request = await nextLine()); ) {
    const [operation, ...fields] = request.split(" ");
    if (operation === "keypair") {
      console.log("random 32");
      fields.push(await nextLine());
    }
    const inputs = fields.map(fromField);
    const start = process.hrtime.bigint();
    const outputs = operations[operation](...inputs);
    const nanoseconds = process.hrtime.bigint() - start;
    console.log([outputs ? "ok" : "refused", nanoseconds, ...(outputs ?? []).map(toField)].join(" "));
  }
}

serve();
