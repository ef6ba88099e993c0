//! The language server: the protocol's loop over standard input and output.

mod document;
mod features;
mod index;
mod lookup;
mod uri;
mod vocabulary;
mod workspace;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{CompletionOptions, InitializeResult, ServerCapabilities, ServerInfo};
use lsp_types::{LspNotificationMethod, LspRequestMethod, TextDocumentIdentifier};
use lsp_types::{TextDocumentSyncKind, TextDocumentSyncOptions};
use serde_json::{Value, from_value, json};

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
    connection.initialize_finish(id, json!(introduction())).map_err(|error| broken(&error))?;
    let mut workspace = Workspace::new(options, &setup);
    let send = |message: Message| connection.sender.send(message).map_err(|error| broken(&error));
    let mut is_shut_down = false;
    for message in &connection.receiver {
        match message {
            Message::Notification(Notification { method, params }) => {
                match method.as_str().into() {
                    LspNotificationMethod::Exit => break,
                    _ if is_shut_down => {}
                    method => _ = workspace.notice(method, params),
                }
            }
            Message::Request(Request { id, .. }) if is_shut_down => {
                let refusal = "the server has been shut down".to_owned();
                send(Response::new_err(id, ErrorCode::InvalidRequest as i32, refusal).into())?;
            }
            Message::Request(request) => {
                is_shut_down = matches!(request.method.as_str().into(), LspRequestMethod::Shutdown);
                send(answer(request, &mut workspace).into())?;
            }
            Message::Response(_) => {}
        }
        // While keys arrive faster than files are checked, only the last state is checked.
        if connection.receiver.is_empty() || is_shut_down {
            for params in workspace.new_diagnostics() {
                let method = LspNotificationMethod::TextDocumentPublishDiagnostics;
                send(Notification::new(method.into(), params).into())?;
            }
        }
    }
    drop(connection);
    threads.join().map_err(|error| broken(&error))?;
    if is_shut_down { Ok(()) } else { Err(broken(&"it ended without a shutdown")) }
}

fn introduction() -> InitializeResult {
    let server =
        ServerInfo { name: "brcc-rs".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities: capabilities(), server_info: Some(server) }
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion =
        CompletionOptions { trigger_characters: Some(vec![".".into()]), ..Default::default() };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        completion_provider: Some(completion),
        ..Default::default()
    }
}

fn answer(Request { id, method, params }: Request, workspace: &mut Workspace) -> Response {
    let feature: fn(&Cursor) -> Value = match method.as_str().into() {
        LspRequestMethod::TextDocumentHover => |cursor| json!(features::hover(cursor)),
        LspRequestMethod::TextDocumentDefinition => |cursor| json!(features::definition(cursor)),
        LspRequestMethod::TextDocumentDocumentSymbol => |cursor| json!(features::symbols(cursor)),
        LspRequestMethod::TextDocumentCompletion => |cursor| json!(features::completions(cursor)),
        LspRequestMethod::Shutdown => return Response::new_ok(id, Value::Null),
        _ => {
            return Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("no method {method}"),
            );
        }
    };
    Response::new_ok(id, cursor(params, workspace).as_ref().map(feature))
}

/// The place that a request asks about. One for symbols has no position.
fn cursor(mut params: Value, workspace: &mut Workspace) -> Option<Cursor<'_>> {
    let file: TextDocumentIdentifier = from_value(params.get_mut("textDocument")?.take()).ok()?;
    let position = from_value(params["position"].take()).unwrap_or_default();
    Some(Cursor::new(workspace.checked(&file.uri)?, position))
}
