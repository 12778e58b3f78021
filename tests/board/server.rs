//! The server's guards and its care of engines. `web/test` plays through the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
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
    /// The query that holds the secret.
    secret: String,
    sandbox: Rc<Sandbox>,
}

impl Gui {
    fn with_stub_engine() -> Gui {
        Gui::start(Rc::new(Sandbox::new()), &["--no-open"])
    }

    /// The sandbox is also its data folder, and the first place in which it looks for a browser.
    fn start(sandbox: Rc<Sandbox>, flags: &[&str]) -> Gui {
        sandbox.write("stub.sh", include_str!("stub_engine.sh"));
        let mut command = sandbox.command(&["gui", "--port", "0", "--engine", "sh stub.sh"]);
        let search_path =
            format!("{}:{}", sandbox.path().display(), std::env::var("PATH").unwrap());
        command.args(flags).env("XDG_DATA_HOME", sandbox.path()).env("PATH", search_path);
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, secret) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Gui { server, host: host.to_owned(), secret: secret.to_owned(), sandbox }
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
        let origin = format!("http://{}", self.host);
        self.socket_from(Some(&origin), &format!("{path}{}", self.secret)).unwrap()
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
        wait_until(|| self.engines_alive() == 0, "an engine lives on");
    }
}

fn wait_until(is_done: impl Fn() -> bool, complaint: &str) {
    let since = Instant::now();
    while !is_done() {
        assert!(since.elapsed() < PATIENCE, "{complaint}");
        std::thread::sleep(Duration::from_millis(50));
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
    let page = format!("/{}", gui.secret);
    assert_eq!(gui.status(&page, &own), "200");
    assert_eq!(gui.status(&page, &own.replace("127.0.0.1", "localhost")), "200");
    assert_eq!(gui.status(&page, &own.replace("127.0.0.1", "127.0.0.1.example")), "403");
    assert_eq!(gui.status(&page, ""), "403");
    assert_eq!(gui.status(&page, &format!("{own}Origin: http://other.example\r\n")), "403");
    assert_eq!(gui.status("/../stub.sh", &own), "404");
    assert_eq!(gui.status("/ /", &own), "400");
    for origin in ["null", "http://other.example", "http://127.0.0.1:1"] {
        let path = format!("/engine{}", gui.secret);
        assert!(gui.socket_from(Some(origin), &path).is_none(), "{origin}");
    }
}

#[test]
fn nothing_is_answered_without_the_users_own_secret() {
    let (gui, stranger) = (Gui::with_stub_engine(), Gui::with_stub_engine());
    let (own, origin) = (format!("Host: {}\r\n", gui.host), format!("http://{}", gui.host));
    for guess in ["", "?token=", &gui.secret[..gui.secret.len() - 1], &stranger.secret] {
        assert_eq!(gui.status(&format!("/{guess}"), &own), "403");
        for path in ["/rules", "/engine", "/build", "/games"] {
            assert!(gui.socket_from(Some(&origin), &format!("{path}{guess}")).is_none());
        }
    }
    assert_eq!(Gui::start(Rc::clone(&gui.sandbox), &["--no-open"]).secret, gui.secret);
}

#[test]
#[cfg(target_os = "linux")]
fn no_other_user_can_read_the_secret_or_the_games() {
    let sandbox = Rc::new(Sandbox::new());
    sandbox.write("xdg-open", "#!/bin/sh\necho \"$@\" > draft; mv draft arguments\n");
    let runnable = PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(sandbox.path().join("xdg-open"), runnable).unwrap();
    let gui = Gui::start(Rc::clone(&sandbox), &[]);
    wait_until(|| sandbox.path().join("arguments").exists(), "no browser is opened");
    let (arguments, token) = (sandbox.read("arguments"), &gui.secret["?token=".len()..]);
    assert!(!arguments.contains(token));
    assert_has(&sandbox.read(arguments.trim()), &format!("url=http://{}/{}", gui.host, gui.secret));
    for path in [arguments.trim(), "alquerque-engine/gui-secret", "alquerque-engine/games"] {
        let mode = sandbox.path().join(path).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{path}");
    }
}

#[test]
fn a_saved_game_comes_back_whole_and_outlives_an_edit_by_hand() {
    let gui = Gui::with_stub_engine();
    let mut rules = gui.socket("/rules");
    let saved = include_str!("../../web/test/saved-game-1.pgn");
    let mut record = rules.ask(json!({ "ask": "readPgn", "text": saved }));
    assert_eq!(record["levels"], json!({ "white": null, "black": 3 }));
    assert_eq!(record["nodes"][1]["fault"]["better"], json!(["b2-c3"]));
    assert_eq!(record["nodes"][4]["verdict"]["cause"], "agreed");
    record["nodes"][1]["comment"] = "{a} \"b\"\n\n[Event \"c\"] \\".into();
    record["story"] = "\"] \\ é".into();
    let text = rules.ask(json!({ "ask": "writeSaved", "record": record }))["text"].take();
    assert_eq!(rules.ask(json!({ "ask": "readPgn", "text": text })), record);

    let edited = rules.ask(json!({ "ask": "readPgn", "text": saved.replace("1. c2-c3", "1. d3-c3").replace("c4xc2", "b3xd3") }));
    assert_eq!(
        (&edited["levels"], &edited["nodes"][1]["fault"]),
        (&record["levels"], &Value::Null)
    );
}

#[test]
fn the_list_has_the_latest_games_and_names_what_it_cannot_read() {
    let gui = Gui::start(Rc::new(Sandbox::new()), &["--no-open", "--games", "mine"]);
    let mut games = gui.socket("/games");
    let texts = ["1. c2-c3 {Étude} *", "1. a1-a5 *", "1. c2-c3 * 1. d2-c3 *", "1. b2-c3 1-0"];
    for (time, text) in texts.iter().enumerate() {
        let (name, time) = (format!("{time}.pgn"), time * 10_000);
        let write =
            json!({ "ask": "write", "name": name, "text": text, "time": time, "known": [] });
        assert_eq!(games.ask(write), true);
    }
    assert_eq!(gui.sandbox.read("mine/0.pgn"), texts[0]);
    let listed = games.ask(json!({ "ask": "games", "words": [], "count": 3 }));
    let details =
        listed["rows"].as_array().unwrap().iter().map(|row| row["detail"].as_str().unwrap());
    let [latest, several, illegal] = details.collect::<Vec<_>>()[..] else { panic!("{listed}") };
    assert_eq!((latest, several), ("huffing, 1 turn, White wins", "Several games"));
    assert_has(illegal, "a1-a5");
    assert_eq!(listed["total"], 4);
    let found = games.ask(json!({ "ask": "games", "words": ["étude", "c2"], "count": 3 }));
    assert_eq!((&found["rows"][0]["name"], &found["rows"][1]), (&"0.pgn".into(), &Value::Null));
}

#[test]
fn plain_http_clients_are_understood() {
    let gui = Gui::with_stub_engine();
    let fetch = |first_line: &str, headers: &str| {
        let (mut stream, mut reply) = (gui.connect(), String::new());
        let first_line = first_line.replace("?token", &gui.secret);
        let common = format!("Host: {}\r\nConnection: close", gui.host);
        write!(stream, "{first_line}\r\n{common}\r\n{headers}\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head.to_owned(), body.to_owned())
    };
    let (_, page) = fetch("GET /?token HTTP/1.1", "");
    assert_has(&page, "<title>");
    assert_eq!(fetch("GET /?token HTTP/1.0", "").1, page);
    let h2c = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: \r\n";
    assert_eq!(fetch("GET /?token&from=curl HTTP/1.1", h2c).1, page);

    let (head, body) = fetch("HEAD /?token HTTP/1.1", "");
    assert_has(&head, "200 OK");
    assert_has(&head, &format!("content-length: {}", page.len()));
    assert_eq!(body, "");
    assert_has(&fetch("POST /?token HTTP/1.1", "").0, "405");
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
    let text = " ".repeat(17 << 20);
    assert_has(&error(json!({ "ask": "listPgn", "text": text, "variant": "forced" })), "at most");

    _ = rules.0.send(Message::text(" ".repeat(33 << 20)));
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
fn a_taken_port_a_missing_engine_or_an_unusable_folder_stops_the_command() {
    let gui = Gui::with_stub_engine();
    let (_, port) = gui.host.split_once(':').unwrap();
    assert_has(&gui.sandbox.refusal(&["gui", "--no-open", "--port", port]), "cannot listen");
    let arguments = ["gui", "--no-open", "--port", "0", "--engine", "./absent"];
    assert_has(&gui.sandbox.refusal(&arguments), "the engine ./absent cannot be started");
    let arguments = ["gui", "--no-open", "--port", "0", "--games", "stub.sh"];
    assert_has(&gui.sandbox.refusal(&arguments), "cannot keep games in");
}
