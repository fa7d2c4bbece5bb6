//! `hornopt lsp`: a language server for rule files, on stdin and stdout.

mod answers;
mod positions;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use miette::{IntoDiagnostic, Result, WrapErr};
use serde_json::{Value, json};

use self::answers::Cursor;
use self::workspace::Documents;

#[derive(clap::Args)]
pub struct Arguments {
    /// Accepted for clients that pass it; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

/// The client sends the whole text after each change.
const FULL_SYNC: u8 = 1;

/// Checking waits until no message has come for so long, so that a burst of edits is checked once.
const PAUSE: Duration = Duration::from_millis(10);

const DEFECT: &str = "hornopt failed on this text; stderr has the place";

pub fn run(_: Arguments) -> Result<ExitCode> {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": FULL_SYNC, "save": true },
        "definitionProvider": true,
        "referencesProvider": true,
        "hoverProvider": true,
        "completionProvider": {},
        "renameProvider": true,
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
    });
    let client = connection.initialize(capabilities).into_diagnostic().wrap_err("no client started a session")?;
    let documents = Documents::within(client["rootUri"].as_str().and_then(positions::path_of));
    let mut server = Server { connection, documents, stale: BTreeSet::new(), marked: BTreeMap::new() };
    let is_orderly = server.serve();
    drop(server);
    threads.join().into_diagnostic().wrap_err("the connection to the client broke")?;
    Ok(if is_orderly { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Server {
    connection: Connection,
    documents: Documents,
    /// The documents whose rule sets have changed since they were checked.
    stale: BTreeSet<String>,
    /// For each rule directory, the files that have diagnostics.
    marked: BTreeMap<Option<PathBuf>, BTreeSet<String>>,
}

impl Server {
    /// Returns whether the client asked it to shut down before it left.
    fn serve(&mut self) -> bool {
        let mut is_shut_down = false;
        while let Some(message) = self.connection.receiver.recv_timeout(PAUSE).ok().or_else(|| self.check_and_wait()) {
            match message {
                Message::Request(request) if request.method == "shutdown" => {
                    is_shut_down = true;
                    self.send(Response::new_ok(request.id, ()));
                }
                Message::Request(request) => {
                    let response = self.answer(request);
                    self.send(response);
                }
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Notification(notification) => self.note(&notification),
                Message::Response(_) => {}
            }
        }
        is_shut_down
    }

    /// A client that has gone closes stdin too, and that ends the server.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    fn note(&mut self, Notification { method, params }: &Notification) {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let last_change = params["contentChanges"].as_array().and_then(|changes| changes.last());
        let text = last_change.unwrap_or(&params["textDocument"])["text"].as_str();
        match (method.as_str(), text) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => self.documents.set(uri, text),
            ("textDocument/didClose", _) => self.documents.close(uri),
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => self.documents.forget_listings(),
            _ => return,
        }
        if uri.is_empty() { self.stale.extend(self.documents.uris()) } else { self.stale.extend([uri.to_owned()]) }
    }

    fn check_and_wait(&mut self) -> Option<Message> {
        while let Some(uri) = self.stale.pop_first() {
            let workspace = self.documents.workspace(&uri);
            let Ok(mut found) = catch_unwind(AssertUnwindSafe(|| answers::diagnostics(&workspace))) else { continue };
            let marked = found.iter().filter(|(_, list)| !list.is_empty()).map(|(uri, _)| uri.clone()).collect();
            // A document that has no folder is a rule set of its own, and must not clear the marks of another.
            let earlier = self.marked.insert(workspace.root.clone(), marked).filter(|_| workspace.root.is_some());
            earlier.into_iter().flatten().chain([uri]).for_each(|uri| _ = found.entry(uri).or_default());
            for (uri, diagnostics) in found {
                self.stale.remove(&uri);
                let parameters = json!({ "uri": uri, "diagnostics": diagnostics });
                self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), parameters));
            }
        }
        self.connection.receiver.recv().ok()
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let answer: fn(&Cursor, &Value) -> Result<Value, String> = match method.as_str() {
            "textDocument/definition" => |cursor, _| Ok(cursor.definition()),
            "textDocument/references" => {
                |cursor, it| Ok(cursor.references(it["context"]["includeDeclaration"] == true))
            }
            "textDocument/hover" => |cursor, _| Ok(cursor.hover()),
            "textDocument/completion" => |cursor, _| Ok(cursor.completion()),
            "textDocument/rename" => |cursor, it| cursor.rename(it["newName"].as_str().unwrap_or_default()),
            "textDocument/formatting" => |cursor, _| Ok(cursor.formatting()),
            "textDocument/documentSymbol" => |cursor, _| Ok(cursor.symbols(None)),
            "workspace/symbol" => |cursor, it| Ok(cursor.symbols(it["query"].as_str())),
            _ => {
                return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("there is no method {method}"));
            }
        };
        let named = params["textDocument"]["uri"].as_str().map(str::to_owned);
        let uri = named.or_else(|| self.documents.uris().next()).unwrap_or_default();
        let workspace = self.documents.workspace(&uri);
        let Some(cursor) = Cursor::new(&workspace, &uri, &params["position"]) else { return Response::new_ok(id, ()) };
        match catch_unwind(AssertUnwindSafe(|| answer(&cursor, &params))) {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err(message)) => Response::new_err(id, ErrorCode::RequestFailed as i32, message),
            Err(_) => Response::new_err(id, ErrorCode::InternalError as i32, DEFECT.to_owned()),
        }
    }
}
