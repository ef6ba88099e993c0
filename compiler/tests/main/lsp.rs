//! Plays an editor against `brcc-rs lsp`.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    folder: String,
    text: String,
}

impl Editor {
    fn start(sandbox: &Sandbox, settings: Value) -> Self {
        let mut server =
            sandbox.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let folder = url::Url::from_directory_path(sandbox.path("")).unwrap().to_string();
        let mut editor = Self { server, replies, folder, text: String::new() };
        let setup = json!({
            "capabilities": {},
            "rootUri": null,
            "workspaceFolders": [{ "uri": editor.uri("elsewhere"), "name": "a" }, { "uri": editor.folder, "name": "b" }],
            "initializationOptions": settings,
        });
        assert_eq!(editor.request("initialize", setup)["capabilities"]["hoverProvider"], true);
        editor.notify("initialized", json!({}));
        editor
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params).into());
        loop {
            if let Message::Response(response) = Message::read(&mut self.replies).unwrap().unwrap()
            {
                return response.response_result.unwrap_or_else(|error| error.code.into());
            }
        }
    }

    fn uri(&self, name: &str) -> String {
        format!("{}{name}", self.folder)
    }

    /// The next diagnostics of `main.br`.
    fn diagnostics(&mut self) -> Vec<Value> {
        loop {
            if let Message::Notification(notice) =
                Message::read(&mut self.replies).unwrap().unwrap()
                && notice.params["uri"] == self.uri("main.br")
            {
                return notice.params["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "version": 1, "text": text } }),
        );
    }

    /// Makes `text` the content of `main.br`, and gives its diagnostics.
    fn type_in(&mut self, text: &str) -> Vec<Value> {
        if std::mem::replace(&mut self.text, text.to_owned()).is_empty() {
            self.open("main.br", text);
        } else {
            let document = json!({ "uri": self.uri("main.br"), "version": 2 });
            self.notify(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
            );
        }
        self.diagnostics()
    }

    /// The position at the end of the first `marker`.
    fn after(&self, marker: &str) -> Value {
        let before = &self.text[..self.text.find(marker).unwrap() + marker.len()];
        let line = before.rsplit('\n').next().unwrap();
        json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
    }

    fn ask(&mut self, feature: &str, marker: &str) -> Value {
        let params = json!({ "textDocument": { "uri": self.uri("main.br") }, "position": self.after(marker) });
        self.request(&format!("textDocument/{feature}"), params)
    }

    fn hover(&mut self, marker: &str) -> String {
        let text = self.ask("hover", marker)["contents"]["value"].as_str().unwrap().to_owned();
        text.replace("```brook\n", "").replace("\n```", "")
    }

    fn finish(mut self) {
        assert_eq!(self.request("shutdown", Value::Null), Value::Null);
        assert_eq!(self.request("textDocument/hover", Value::Null), -32600);
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

const HEADER: (&str, &str) =
    ("inc/body.brh", "typedef struct {\n    float3 place;\n    float mass;\n} Body;\n");

#[test]
fn diagnostics_follow_the_typing() {
    let sandbox = Sandbox::with(&[HEADER]);
    let mut editor =
        Editor::start(&sandbox, json!({ "includeDirs": ["inc"], "defines": { "SCALE": 2 } }));
    let text = "#include \"body.brh\"\r\nkernel void k(Body b<>, out float r<>) { /* é😀 */ r = b.mass * SCALE * oops; }";
    let found = editor.type_in(text);
    assert_eq!(found.len(), 1);
    assert_eq!(
        found[0]["range"],
        json!({ "start": editor.after("SCALE * "), "end": editor.after("oops") })
    );
    assert_eq!(editor.type_in(&text.replace("oops", "2")), [] as [Value; 0]);

    // An edit of a header counts before it is saved, and is shown at the `#include`.
    editor.open("inc/body.brh", "typedef struct { float mass } Body;");
    let found = editor.diagnostics();
    assert_eq!(
        (&found[0]["code"], &found[0]["range"]["start"]["line"]),
        (&json!("E0101"), &json!(0))
    );
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], editor.uri("inc/body.brh"));

    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("main.br") } }),
    );
    assert!(editor.diagnostics().is_empty());
    assert_eq!(editor.request("textDocument/rename", json!({})), -32601);
    editor.finish();
}

#[test]
fn a_half_typed_file_is_understood() {
    let sandbox = Sandbox::with(&[HEADER]);
    let mut editor = Editor::start(&sandbox, Value::Null);
    let found = editor.type_in(
        "#include \"inc/body.brh\"
#define GRAVITY 9.8f
// Weighs a body, größer 😀.
kernel float weight(Body b) { float near = b.mass; return near * GRAVITY; }
kernel void pull(Body bodies[], float4 tint, out float r<>) {
    /* 😀😀 */ r = lerp(weight(bodies[0]), tint.zy, 0.5f);
    r += bodies[int(r)].place.",
    );
    assert!(
        found.iter().all(|each| each["code"].as_str().unwrap().starts_with("E01")),
        "{found:?}"
    );

    assert_eq!(editor.hover("(weight"), "kernel float weight(Body b)\n\nWeighs a body, größer 😀.");
    assert_eq!(editor.hover("*/ r"), "out float r<>");
    assert_eq!(editor.hover("b.mass"), "float mass");
    assert_eq!(editor.hover("tint.zy"), "float2 zy");
    assert_eq!(editor.hover("* GRAV"), "#define GRAVITY 9.8f");
    assert!(editor.hover("lerp").starts_with("lerp(a, b, t)\n\n"));

    assert_eq!(editor.ask("definition", "return near")["range"]["end"], editor.after("float near"));
    let member = editor.ask("definition", "].place");
    assert_eq!(
        (&member["uri"], &member["range"]["start"]["line"]),
        (&json!(editor.uri(HEADER.0)), &json!(1))
    );
    assert_eq!(editor.ask("definition", "inc/bo")["uri"], editor.uri(HEADER.0));

    assert_eq!(each(&editor.ask("documentSymbol", ""), "name"), ["GRAVITY", "weight", "pull"]);
    assert_eq!(each(&editor.ask("completion", "(r)]."), "label"), ["place", "mass"]);
    assert_eq!(each(&editor.ask("completion", ".place."), "label"), ["x", "y", "z"]);
    let offered = editor.ask("completion", "r += ");
    let offered = each(&offered, "label");
    assert!(
        ["tint", "weight", "Body", "GRAVITY", "float3", "dot"]
            .iter()
            .all(|name| offered.contains(name))
    );
    assert!(!offered.contains(&"near"));
    editor.finish();
}

#[test]
fn every_prefix_of_a_program_can_be_asked_about() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::start(&sandbox, Value::Null);
    let program = "struct P { float2 v; };\nkernel void k(struct P p<>, out float r<>) { r = p.v.x; /* é */ }";
    for (end, _) in program.char_indices().skip(1) {
        let prefix = &program[..end];
        editor.type_in(prefix);
        assert!(editor.ask("completion", prefix).is_array());
        assert!(!editor.ask("hover", prefix).is_number());
    }
    editor.finish();
}
