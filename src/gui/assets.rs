//! The page's files, embedded in the binary. No request ever reaches the file system.

macro_rules! page_files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../web/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = page_files! {
    "adviser.js" "analysis-panel.js" "base.css" "board-input.js" "board.css" "board.js" "builder.js"
    "clock.js" "controls.js" "dom.js" "drawing.js" "editor.js" "engine.js" "entry.js" "game-view.js"
    "icon.svg" "index.html" "layout.js" "main.js" "new-game.js" "notation.js" "opponents.js"
    "panel.css" "review-panel.js" "rules.js" "seats.js" "session.js" "socket.js" "status.js"
    "storage.js" "text.js" "transfer.js" "turn-list.js"
};

/// The media type and text of the file at a URL's path.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some((media_type, text))
}

#[test]
fn every_file_of_the_page_is_embedded() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/page")).unwrap() {
        let path = format!("/{}", file.unwrap().file_name().display());
        assert!(path.starts_with("/.") || find(&path).is_some(), "{path}");
    }
}
