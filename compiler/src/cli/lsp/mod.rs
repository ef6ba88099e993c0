//! The language server: the protocol's loop over standard input and output.

mod document;
mod features;
mod index;
mod lookup;
mod vocabulary;
mod workspace;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::{Failure, Result};
use crate::options::Options;
use features::Cursor;
use workspace::Workspace;

/// Serves one editor until it says to exit.
pub fn serve(options: Options) -> Result {
    let broken = |error: &dyn std::fmt::Display| {
        Failure::Error(format!("the editor's connection failed: {error}"))
    };
    let (connection, threads) = Connection::stdio();
    let (id, setup) = connection.initialize_start().map_err(|error| broken(&error))?;
    connection.initialize_finish(id, capabilities()).map_err(|error| broken(&error))?;
    let mut workspace = Workspace::new(options, &setup);
    let send = |message: Message| connection.sender.send(message).map_err(|error| broken(&error));
    let mut is_shut_down = false;
    for message in &connection.receiver {
        match message {
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                workspace.notice(&notification.method, &notification.params)
            }
            Message::Request(request) => {
                is_shut_down |= request.method == "shutdown";
                send(answer(request, &mut workspace).into())?;
            }
            Message::Response(_) => {}
        }
        // While keys arrive faster than files are checked, only the last state is checked.
        if connection.receiver.is_empty() || is_shut_down {
            for params in workspace.new_diagnostics() {
                send(Notification::new("textDocument/publishDiagnostics".into(), params).into())?;
            }
        }
    }
    drop(connection);
    threads.join().map_err(|error| broken(&error))?;
    if is_shut_down { Ok(()) } else { Err(broken(&"it ended without a shutdown")) }
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "serverInfo": { "name": "brcc-rs", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
        },
    })
}

fn answer(request: Request, workspace: &mut Workspace) -> Response {
    let feature: fn(&Cursor) -> Option<Value> = match request.method.as_str() {
        "textDocument/hover" => features::hover,
        "textDocument/definition" => features::definition,
        "textDocument/documentSymbol" => features::symbols,
        "textDocument/completion" => features::completions,
        "shutdown" => return Response::new_ok(request.id, Value::Null),
        method => {
            return Response::new_err(
                request.id,
                ErrorCode::MethodNotFound as i32,
                format!("no method {method}"),
            );
        }
    };
    let document =
        workspace.checked(request.params["textDocument"]["uri"].as_str().unwrap_or_default());
    let result =
        document.and_then(|document| feature(&Cursor::new(document, &request.params["position"])));
    Response::new_ok(request.id, result)
}
