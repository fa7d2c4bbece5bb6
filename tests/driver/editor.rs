//! `hornopt lsp`, driven by Neovim and by hand.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use libtest_mimic::Trial;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::process::{Folder, hornopt};
use crate::trials;

pub fn trials() -> Vec<Trial> {
    let has_neovim = which::which("nvim").is_ok() || std::env::var_os("HORNOPT_REQUIRE_LLVM").is_some();
    let with_neovim = trials!(Trial::test, "editor": neovim_edits_rules);
    let mut all = trials!(Trial::test, "editor": half_typed_files_are_answered, mistakes_are_marked_where_they_are);
    all.extend(with_neovim.into_iter().map(|trial| trial.with_ignored_flag(!has_neovim)));
    all
}

fn neovim_edits_rules() {
    let folder = Folder::with(&[("session.lua", include_str!("../editor/session.lua"))]);
    std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/editors/neovim"), folder.path("plugin")).unwrap();
    let line = "hornopt rules export 'my rules'; export XDG_CACHE_HOME=$PWD XDG_STATE_HOME=$PWD XDG_DATA_HOME=$PWD
        nvim --headless --clean -n --cmd 'set runtimepath^=plugin' -c 'luafile session.lua' >&2
        hornopt rules check --strict 'my rules'";
    assert!(folder.shell(line).success().contains("added relation measured_slot"));
}

struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Client {
    fn start() -> Client {
        let mut command = hornopt();
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("it starts");
        let mut client = Client { answers: BufReader::new(server.stdout.take().expect("it is piped")), server };
        client.ask("initialize", json!({ "capabilities": {} })).expect("it initialises");
        client.send(Notification::new("initialized".to_owned(), json!({})));
        client
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().expect("it is piped")).expect("the server reads");
    }

    fn receive(&mut self) -> Message {
        Message::read(&mut self.answers).expect("a message").expect("the server is running")
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, i32> {
        self.send(Request::new(1.into(), method.to_owned(), parameters));
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.code);
            }
        }
    }

    fn edit(&mut self, uri: &str, text: &str) {
        let change = json!({ "textDocument": { "uri": uri }, "contentChanges": [{ "text": text }] });
        self.send(Notification::new("textDocument/didChange".to_owned(), change));
    }

    fn diagnostics(&mut self, uri: &str) -> Value {
        loop {
            match self.receive() {
                Message::Notification(note) if note.params["uri"] == uri => return note.params["diagnostics"].clone(),
                _ => {}
            }
        }
    }

    fn stop(mut self) {
        assert_eq!(self.ask("shutdown", Value::Null), Ok(Value::Null));
        self.send(Notification::new("exit".to_owned(), ()));
        while Message::read(&mut self.answers).is_ok_and(|message| message.is_some()) {}
        assert!(self.server.wait().expect("it ends").success());
    }
}

fn half_typed_files_are_answered() {
    const INTERNAL_ERROR: i32 = -32603;
    let text = "/// {a} é😀.\r\n#[given(a)]\npub relation r(a: Inst);\n/// So.\n#[rule(n)]\nr(a) <-- !load(a, _, _), if \"x\" != \"\";";
    let (mut client, uri) = (Client::start(), "untitled:one");
    for (end, _) in text.char_indices().step_by(4) {
        let typed = &text[..end];
        client.edit(uri, typed);
        let position = json!({ "line": typed.matches('\n').count(), "character": end % 40 });
        for method in ["completion", "hover", "references", "formatting", "documentSymbol"] {
            let parameters = json!({ "textDocument": { "uri": uri }, "position": position });
            assert_ne!(client.ask(&format!("textDocument/{method}"), parameters), Err(INTERNAL_ERROR), "{typed}");
        }
    }
    assert_eq!(client.ask("textDocument/hover", json!([7])), Ok(Value::Null));
    assert_eq!(client.ask("no/such/method", Value::Null), Err(-32601));
    client.stop();
}

fn mistakes_are_marked_where_they_are() {
    let folder = Folder::empty();
    folder.shell("hornopt rules export mine").success();
    folder.write("mine/reader.dl", "/// {b} is.\npub relation b(b: Block);\n/// So.\n#[rule(so)]\nb(x) <-- a(x);");
    let [own, reader] = ["own", "reader"].map(|name| format!("file://{}/{name}.dl", folder.path("mine").display()));
    let mut client = Client::start();
    client.edit(&own, "// Nothing yet.");
    assert_eq!(client.diagnostics(&reader)[0]["range"]["start"], json!({ "line": 4, "character": 9 }));
    client.edit(&own, "/// {a} is.\nrelation a(a: Block);\n// As in\n/// So.\n#[rule(r)] a(x) <-- block(x), block(y);");
    assert_eq!(client.diagnostics(&own)[0]["severity"], 2);
    assert_eq!(client.diagnostics(&reader), json!([]));
    // Rust knows an input by its name.
    let at_input =
        json!({ "textDocument": { "uri": own }, "position": { "line": 4, "character": 22 }, "newName": "bb" });
    assert_eq!(client.ask("textDocument/rename", at_input), Err(-32803));
    client.stop();
}
