//! Runs the examples of protocol.md.

use crate::engine::Engine;

fn matches(pattern: &str, line: &str) -> bool {
    let (pattern, line): (Vec<_>, Vec<_>) =
        (pattern.split(' ').collect(), line.split(' ').collect());
    pattern.len() == line.len() && pattern.iter().zip(line).all(|(&a, b)| a == "*" || a == b)
}

fn run_example(example: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = match example[0] {
        "> xboard" => Engine::for_xboard(folder.path(), "huffing"),
        _ => Engine::start(),
    };
    let mut skipping = false;
    for &expected in example {
        if let Some(command) = expected.strip_prefix("> ") {
            engine.send(command);
        } else if expected == "..." {
            skipping = true;
        } else {
            let mut line = engine.line();
            while skipping && ["info depth ", "id ", "option "].iter().any(|&s| line.starts_with(s))
            {
                line = engine.line();
            }
            assert!(
                matches(expected, &line),
                "expected {expected:?}, got {line:?} in {example:#?}"
            );
            skipping = false;
        }
    }
    assert_eq!(engine.finish(), [""; 0], "after {example:#?}");
}

#[test]
fn the_examples_are_true() {
    let lines: Vec<_> = include_str!("../../protocol.md").lines().collect();
    let examples: Vec<_> = lines.split(|&line| line == "```ugi").skip(1).collect();
    assert!(examples.len() >= 10);
    for text in examples {
        run_example(text.split(|&line| line == "```").next().unwrap());
    }
}
