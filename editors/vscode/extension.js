// Starts `hornopt lsp` for rule files.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const command = workspace.getConfiguration("hornopt").get("path", "hornopt");
  const watcher = workspace.createFileSystemWatcher("**/{*.dl,stamp.json}");
  const options = { documentSelector: [{ language: "hornopt" }], synchronize: { fileEvents: watcher } };
  const client = new LanguageClient("hornopt", { command, args: ["lsp"] }, options);
  context.subscriptions.push(watcher, client);
  await client.start();
};
