//! `train`, and the weights that it makes, through the real binary.
#![cfg(all(unix, feature = "cli"))]

mod eval_file;
mod fitting;
mod playing;
#[allow(dead_code)]
#[path = "../arena/support.rs"]
mod support;

use support::Folder;

const PLAY: &str = "train play --variant forced --blank --nodes 30";

/// A folder with a file of each format's first version, as `1.games` and `1.weights`.
fn with_version_1() -> Folder {
    let folder = Folder::new();
    folder.write("1.games", include_bytes!("../data/training/format-1.games"));
    folder.write("1.weights", include_bytes!("../data/training/format-1.weights"));
    folder
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}
