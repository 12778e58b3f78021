//! A rule set as the page shows it: its board, and its rules in words.

use serde_json::{Value, json};

use super::wire::{self, PointText, RuleSetText, names};
use crate::board::Point;
use crate::rules::{Capturing, Chaining, Game, RuleSet, Rules, Side, Stepping};

pub fn describe(rule_set: RuleSet) -> Value {
    let place = |at: Point| json!({ "name": PointText(at), "file": at.file(), "rank": at.rank() });
    let rules = rule_set.rules();
    let paragraphs =
        paragraphs(rules).into_iter().map(|(title, text)| json!({ "title": title, "text": text }));
    json!({
        "variant": RuleSetText(rule_set),
        "name": rule_set.name(),
        "summary": summary(rule_set),
        "rules": paragraphs.collect::<Vec<_>>(),
        "capturing": match rules.capturing {
            Capturing::Optional => "optional",
            Capturing::Huffed => "huffed",
            Capturing::Compulsory => "compulsory",
        },
        "points": rule_set.points().map(place).collect::<Vec<_>>(),
        "lines": rule_set.lines().map(names).collect::<Vec<_>>(),
        "start": wire::position(&Game::new(rule_set.start())),
    })
}

fn summary(rule_set: RuleSet) -> String {
    let start = rule_set.start();
    let men = match [Side::White, Side::Black].map(|side| start.state().men(side).len()) {
        [white, black] if white == black => format!("{white} men each"),
        [white, black] => format!("{white} white and {black} black men"),
    };
    format!("{men} on {} points. {}", rule_set.points().count(), rule_set.summary())
}

/// Each is a sentence, whose first words are set apart.
fn paragraphs(rules: Rules) -> Vec<(&'static str, String)> {
    let stepping = match rules.stepping {
        Stepping::Free => "",
        Stepping::Forward => {
            " Go forward or sideways, and not at all on the far rank. A man that has stepped \
             sideways may not step straight back."
        }
        Stepping::NoReturn => " You may not undo the step of your previous turn.",
    };
    let chaining = match rules.chaining {
        Chaining::None => "A turn has one jump at most.",
        Chaining::MayStop => "The same man may jump again, or stop.",
        Chaining::ToTheEnd => "The same man must jump on for as long as it can.",
    };
    let jump = "over an enemy man, in any direction, to the empty point beyond, to take it.";
    let (duty, penalty) = match rules.capturing {
        Capturing::Optional => ("You need not jump,", "even when you can.".to_owned()),
        Capturing::Compulsory => ("You must jump", "if you can, but may choose how.".to_owned()),
        Capturing::Huffed => {
            let may_stop = rules.chaining == Chaining::MayStop;
            let short = if may_stop { "or stop short, " } else { "" };
            let huff = "and your opponent may huff a man that could have jumped: take it off the \
                        board, and still move.";
            ("Pass up a jump,", format!("{short}{huff}"))
        }
    };
    let mut paragraphs = vec![
        ("Step", format!("along a line to the next point, if it is empty.{stepping}")),
        ("Jump", format!("{jump} {chaining}")),
        (duty, penalty),
        ("Win", "by taking every enemy man, or leaving none that can move.".to_owned()),
    ];
    let draws = [
        rules.repetition.then(|| "when a position comes for the third time".to_owned()),
        rules.quiet_limit.map(|turns| format!("when no man leaves the board in {turns} turns")),
        rules.move_limit.map(|last| format!("after Black's move {last}")),
    ];
    let draws: Vec<String> = draws.into_iter().flatten().collect();
    if !draws.is_empty() {
        paragraphs.push(("It is a draw", format!("{}.", draws.join(", or "))));
    }
    paragraphs
}
