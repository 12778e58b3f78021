//! Holds the source to the table of layers in `docs/internals/architecture.md`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each folder's row. A line of the table with no number continues the row above.
fn rows() -> BTreeMap<String, u32> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/internals/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Row |")).skip(2);
    let mut row = 0;
    let entry = |line: &str| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        row = cells[1].parse().unwrap_or(row);
        (cells[2].trim_matches('`').to_owned(), row)
    };
    table.take_while(|line| line.starts_with('|')).map(entry).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() { entries(&path).flat_map(files).collect() } else { vec![path] }
}

/// What code names at the top of the crate, which is `depth` modules above it. A name that is no
/// folder, such as an export of `lib.rs` or a list in braces, could hide any import.
fn top_level_names(code: &str, depth: usize) -> Vec<&str> {
    // A module of tests inside the file is one level further down.
    let (product, tests) = code.split_at(code.find("mod tests {").unwrap_or(code.len()));
    let mut names = Vec::new();
    for (code, depth) in [(product, depth), (tests, depth + 1)] {
        for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
            for prefix in ["crate::", &"super::".repeat(depth)] {
                let rests = line.split(prefix).skip(1);
                names.extend(rests.filter_map(|rest| rest.split([':', ';', ')', '(']).next()));
            }
        }
    }
    names
}

#[test]
fn a_folder_imports_only_from_the_rows_above_its_own() {
    let (rows, source) = (rows(), Path::new(ROOT).join("src"));
    let name = |path: PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let mut modules: Vec<_> = entries(&source).map(name).collect();
    modules.retain(|module| module != "lib" && module != "main");
    modules.sort();
    assert_eq!(modules, Vec::from_iter(rows.keys().cloned()), "the table must list every folder");

    let mut breaches = Vec::new();
    for (folder, row) in &rows {
        for file in
            files(source.join(folder)).into_iter().chain([source.join(format!("{folder}.rs"))])
        {
            if !file.exists() || file.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let path = file.strip_prefix(&source).unwrap();
            let depth = path.components().count() - usize::from(path.ends_with("mod.rs"));
            for name in top_level_names(&fs::read_to_string(&file).unwrap(), depth) {
                if name != folder && rows.get(name).is_none_or(|other| other >= row) {
                    breaches.push(format!("{} uses {name}", path.display()));
                }
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    let code = "use crate::cli::main;\n// crate::gui\nlet x = super::super::arena::X + super::y::Z;
        use crate::{solve, train};\nmod tests {\nuse super::super::z::Z;";
    assert_eq!(top_level_names(code, 2), ["cli", "arena", "{solve, train}"]);
}
