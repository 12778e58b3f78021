//! Puzzles on paper: an HTML document that prints on A4 and on Letter.

use std::io::{self, Write};

use crate::notation::{board_svg, escaped};
use crate::puzzle::Puzzle;
use crate::rules::{RuleSet, Side};

const PUZZLES_A_PAGE: usize = 6;

/// A page is 184 by 250 mm, which fits inside half-inch margins on both papers.
const STYLE: &str = "
@page { margin: 12.7mm }
body { width: 184mm; margin: 0 auto; font: 11pt/1.25 Georgia, serif; color: #000; background: #fff }
section + section { break-before: page }
@media screen { section { margin: 12mm 0 } }
header { height: 20mm; overflow: hidden }
h1 { margin: 0; font-size: 15pt }
header p { margin: 1mm 0 0; font-size: 9pt }
.name { float: right; width: 70mm; margin: 0; padding-top: 1mm; border-bottom: 0.2mm solid }
.puzzles { display: grid; grid: repeat(3, 76mm) / 92mm 92mm }
figure { margin: 0; text-align: center; overflow: hidden }
svg { display: block; width: 84mm; height: 63mm; margin: 0 auto 1mm; font-size: 9px }
tspan { font-size: 7px }
svg rect { fill: none }
small { display: block }
li { margin: 1.5mm 0 0 4mm; break-inside: avoid }
";

pub(crate) fn write_worksheet(
    out: &mut dyn Write,
    rule_set: RuleSet,
    puzzles: &[Puzzle],
) -> io::Result<()> {
    let goals = rule_set.ways_to_win().into_iter().map(|way| format!(" Win {way}"));
    let rules = escaped(&goals.fold(rule_set.summary(), |text, goal| text + &goal));
    let title = format!("Puzzles: {rule_set}");
    writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<title>{title}</title>\n<style>{STYLE}</style>")?;
    for (page, puzzles) in puzzles.chunks(PUZZLES_A_PAGE).enumerate() {
        writeln!(out, "<section>\n<header><p class=\"name\">Name</p><h1>{title}</h1>")?;
        writeln!(out, "<p>{rules} Only one first turn is right.</p></header>")?;
        writeln!(out, "<div class=\"puzzles\">")?;
        for (puzzle, number) in puzzles.iter().zip(page * PUZZLES_A_PAGE + 1..) {
            let mut notes = vec![format!("({})", puzzle.difficulty.word())];
            notes.extend(Side::BOTH.into_iter().filter_map(|side| puzzle.position.tally(side)));
            let [task, notes] = [puzzle.task(), notes.join(" ")].map(|text| escaped(&text));
            write!(out, "<figure>\n{}", board_svg(puzzle.position))?;
            writeln!(
                out,
                "<figcaption><b>{number}.</b> {task}<small>{notes}</small></figcaption>"
            )?;
            writeln!(out, "</figure>")?;
        }
        writeln!(out, "</div>\n</section>")?;
    }
    writeln!(out, "<section>\n<h1>Answers</h1>")?;
    writeln!(
        out,
        "<p>The solver’s turns are in bold. The others are the hardest defence.</p>\n<ol>"
    )?;
    for puzzle in puzzles {
        writeln!(out, "<li>{}</li>", answer(puzzle))?;
    }
    writeln!(out, "</ol>\n</section>\n</html>")
}

fn answer(puzzle: &Puzzle) -> String {
    let mut words = Vec::new();
    for step in &puzzle.steps {
        words.push(format!("<b>{}</b>", step.turn));
        words.extend(step.reply.map(|reply| reply.to_string()));
        let as_good = step.others.iter().filter(|other| other.value == puzzle.value);
        let as_good = Vec::from_iter(as_good.map(|other| other.turn.to_string()));
        words.extend(match as_good.len() {
            0 => None,
            1..=3 => Some(format!("(or {})", as_good.join(", "))),
            count => Some(format!("(or {count} other turns)")),
        });
    }
    format!("{}, with a {}.", words.join(" &nbsp;"), puzzle.value)
}
