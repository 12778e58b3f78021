//! The server's guards and its care of engines. `web/test` plays through the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::{Sandbox, assert_has};

const PATIENCE: Duration = Duration::from_secs(60);
const START: &str = "bbbbb/bbbbb/bb1ww/wwwww/wwwww w - 0 1";

struct Gui {
    server: Child,
    host: String,
    sandbox: Sandbox,
}

impl Gui {
    fn with_stub_engine() -> Gui {
        let sandbox = Sandbox::new();
        sandbox.write("stub.sh", include_str!("stub_engine.sh"));
        let arguments = ["gui", "--no-open", "--port", "0", "--engine", "sh stub.sh"];
        let mut command = sandbox.command(&arguments);
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let host = address.strip_prefix("http://").unwrap().trim_end_matches('/').to_owned();
        Gui { server, host, sandbox }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    fn status(&self, path: &str, headers: &str) -> String {
        let mut stream = self.connect();
        stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n").as_bytes()).unwrap();
        let mut first_line = [0; 12];
        stream.read_exact(&mut first_line).unwrap();
        String::from_utf8_lossy(&first_line[9..]).into_owned()
    }

    fn socket_from(&self, origin: Option<&str>, path: &str) -> Option<Socket> {
        let mut request = format!("ws://{}{path}", self.host).into_client_request().unwrap();
        if let Some(origin) = origin {
            request.headers_mut().insert("Origin", origin.parse().unwrap());
        }
        tungstenite::client(request, self.connect()).ok().map(|(socket, _)| Socket(socket))
    }

    fn socket(&self, path: &str) -> Socket {
        self.socket_from(Some(&format!("http://{}", self.host)), path).unwrap()
    }

    /// An engine in the middle of a search that it will never finish.
    fn hung_engine(&self) -> Socket {
        self.sandbox.write("hang", "");
        let mut engine = self.socket("/engine");
        engine.send(&json!({ "id": 1, "ask": "analyse", "game": game(&[]) }));
        while engine.receive()["progress"]["lines"][0]["turns"][1]["text"] != "c4xc2" {}
        self.remove("hang");
        assert_eq!(self.engines_alive(), 1);
        engine
    }

    fn remove(&self, name: &str) {
        std::fs::remove_file(self.sandbox.path().join(name)).unwrap();
    }

    /// An orphan stays a zombie for as long as nobody reaps it, which is as good as gone.
    fn engines_alive(&self) -> usize {
        let pids = self.sandbox.read("pids").trim().replace('\n', ",");
        let listing = Command::new("ps").args(["-o", "stat=", "-p", &pids]).output().unwrap();
        listing.stdout.lines().filter(|state| !state.as_ref().unwrap().contains('Z')).count()
    }

    fn await_no_engine(&self) {
        let since = Instant::now();
        while self.engines_alive() > 0 {
            assert!(since.elapsed() < PATIENCE, "an engine lives on");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

struct Socket(WebSocket<TcpStream>);

impl Socket {
    fn send(&mut self, request: &Value) {
        self.0.send(Message::text(request.to_string())).unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    /// The answer, or the error's text.
    fn ask(&mut self, mut request: Value) -> Value {
        request["id"] = 7.into();
        self.send(&request);
        loop {
            let reply = self.receive();
            if let Some(last) = reply.get("answer").or(reply.get("error"))
                && reply["id"] == 7
            {
                return last.clone();
            }
        }
    }

    fn turn_after(&mut self, turns: &[&str]) -> String {
        self.ask(json!({ "ask": "turn", "game": game(turns), "level": 3 })).as_str().unwrap().into()
    }
}

fn game(turns: &[&str]) -> Value {
    json!({ "variant": "huffing", "start": START, "turns": turns })
}

#[test]
fn only_its_own_page_is_served() {
    let gui = Gui::with_stub_engine();
    let own = format!("Host: {}\r\n", gui.host);
    assert!(gui.host.starts_with("127.0.0.1:"));
    assert_eq!(gui.status("/", &own), "200");
    assert_eq!(gui.status("/", &own.replace("127.0.0.1", "localhost")), "200");
    assert_eq!(gui.status("/", &own.replace("127.0.0.1", "127.0.0.1.example")), "403");
    assert_eq!(gui.status("/", ""), "403");
    assert_eq!(gui.status("/", &format!("{own}Origin: http://other.example\r\n")), "403");
    assert_eq!(gui.status("/../stub.sh", &own), "404");
    assert_eq!(gui.status("/ /", &own), "400");
    for origin in [None, Some("null"), Some("http://other.example"), Some("http://127.0.0.1:1")] {
        assert!(gui.socket_from(origin, "/engine").is_none(), "{origin:?}");
    }
}

#[test]
fn plain_http_clients_are_understood() {
    let gui = Gui::with_stub_engine();
    let fetch = |first_line: &str, headers: &str| {
        let (mut stream, mut reply) = (gui.connect(), String::new());
        write!(stream, "{first_line}\r\nHost: {}\r\n{headers}\r\n", gui.host).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head.to_owned(), body.to_owned())
    };
    let (_, page) = fetch("GET / HTTP/1.1", "");
    assert_has(&page, "<title>");
    assert_eq!(fetch("GET / HTTP/1.0", "").1, page);
    let h2c = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: \r\n";
    assert_eq!(fetch("GET /?from=curl HTTP/1.1", h2c).1, page);

    let (head, body) = fetch("HEAD / HTTP/1.1", "");
    assert_has(&head, "200 OK");
    assert_has(&head, &format!("content-length: {}", page.len()));
    assert_eq!(body, "");
    assert_has(&fetch("POST / HTTP/1.1", "").0, "405");
}

#[test]
fn bad_questions_are_explained_and_sizes_are_bounded() {
    let gui = Gui::with_stub_engine();
    let mut rules = gui.socket("/rules");
    let mut error = |question| rules.ask(question).as_str().unwrap().to_owned();
    assert_has(&error(json!({ "ask": "run" })), "unknown variant `run`");
    let play = |turns: &[&str]| json!({ "ask": "play", "game": game(turns), "turn": "c2c4" });
    assert_has(&error(play(&[])), "no enemy man on c3");
    assert_has(&error(play(&["c2c3"; 5001])), "5000 turns");
    let replay = |nodes: Value| {
        let record =
            json!({ "variant": "forced", "start": START, "tags": [], "nodes": nodes, "end": 0 });
        json!({ "ask": "replay", "record": record })
    };
    assert_has(&error(replay(json!([]))), "out of order");
    assert_has(&error(replay(json!([{}, { "parent": 1, "turn": "c2c3" }]))), "out of order");
    assert_has(&error(replay(vec![json!({}); 20_002].into())), "20000 turns");
    let text = " ".repeat(600_000);
    assert_has(&error(json!({ "ask": "listPgn", "text": text, "variant": "forced" })), "at most");

    _ = rules.0.send(Message::text(" ".repeat(5 << 20)));
    assert!(rules.0.read().is_err());
    assert_eq!(
        gui.socket("/rules").ask(json!({ "ask": "about" }))["ruleSets"][0]["start"]["fen"],
        START
    );
}

#[test]
fn a_crash_or_an_illegal_turn_is_reported_and_the_next_job_starts_afresh() {
    let gui = Gui::with_stub_engine();
    let mut engine = gui.socket("/engine");
    gui.sandbox.write("crash", "");
    assert_has(&engine.turn_after(&[]), "the engine exited");
    gui.remove("crash");
    assert_has(&engine.turn_after(&["c2c3"]), "the engine chose no legal turn");
    assert_eq!(engine.turn_after(&[]), "c2-c3");
}

#[test]
fn an_engine_that_ignores_stop_is_replaced() {
    let gui = Gui::with_stub_engine();
    let mut engine = gui.hung_engine();
    assert_eq!(engine.turn_after(&[]), "c2-c3");
    assert_eq!(gui.engines_alive(), 1);
}

#[test]
fn no_engine_outlives_its_socket_or_the_server() {
    let mut gui = Gui::with_stub_engine();
    drop(gui.hung_engine());
    gui.await_no_engine();
    let _engine = gui.hung_engine();
    gui.server.kill().unwrap();
    gui.await_no_engine();
}

#[test]
fn the_number_of_engines_is_bounded() {
    let gui = Gui::with_stub_engine();
    let mut engines: Vec<Socket> = (0..8).map(|_| gui.socket("/engine")).collect();
    engines.iter_mut().for_each(|engine| assert_eq!(engine.turn_after(&[]), "c2-c3"));
    assert_has(&gui.socket("/engine").turn_after(&[]), "while 8 are running");
}

#[test]
fn a_taken_port_or_a_missing_engine_stops_the_command() {
    let gui = Gui::with_stub_engine();
    let (_, port) = gui.host.split_once(':').unwrap();
    assert_has(&gui.sandbox.refusal(&["gui", "--no-open", "--port", port]), "cannot listen");
    let arguments = ["gui", "--no-open", "--port", "0", "--engine", "./absent"];
    assert_has(&gui.sandbox.refusal(&arguments), "the engine ./absent cannot be started");
}
