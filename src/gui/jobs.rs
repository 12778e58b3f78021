//! The work that the page gives an engine.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::driver::{BestLine, Driver, Settings};
use super::wire::{self, Fault, GameText};
use crate::analysis::{Assessment, Finding, Look, advantage, review, score_text};
use crate::knowledge::Score;
use crate::protocol::Go;
use crate::rules::{Game, Position, RuleSet, Side, Turn};

const FULL_STRENGTH: u8 = 10;
const BEST_LINES: u8 = 3;
/// Of the line that a review gives for an error.
const BETTER_TURNS: usize = 6;

/// For a turn in a game without a clock.
const TURN_TIME: Duration = Duration::from_secs(1);
/// Analysis ends by itself, so that a forgotten tab drains no battery.
const ANALYSIS_TIME: Duration = Duration::from_secs(60);
/// For each position of a review.
const REVIEW_TIME: Duration = Duration::from_millis(150);

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Job {
    /// Chooses `among` some turns or, if none is named, among all.
    Turn {
        game: GameText,
        level: u8,
        clock: Option<Times>,
        #[serde(default)]
        among: Vec<String>,
    },
    Analyse {
        game: GameText,
    },
    Review {
        game: GameText,
    },
    Stop,
}

/// In milliseconds.
#[derive(Deserialize)]
pub struct Times {
    white: u32,
    black: u32,
    increment: u32,
}

impl From<Times> for Go {
    fn from(Times { white, black, increment }: Times) -> Go {
        let time = |milliseconds: u32| Duration::from_millis(milliseconds.into());
        Go {
            times: [white, black].map(time).map(Some),
            increments: [time(increment); 2],
            ..Go::default()
        }
    }
}

pub fn run(
    job: Job,
    driver: &mut dyn Driver,
    report: &mut dyn FnMut(Value),
) -> anyhow::Result<Value> {
    JobRunner { driver, report }.run(job)
}

struct JobRunner<'a> {
    driver: &'a mut dyn Driver,
    report: &'a mut dyn FnMut(Value),
}

impl JobRunner<'_> {
    fn run(&mut self, job: Job) -> anyhow::Result<Value> {
        let answer = match job {
            Job::Turn { game, level, clock, among } => {
                ensure!((1..=FULL_STRENGTH).contains(&level), "there is no level {level}");
                let game = game.replay()?;
                let among = among.iter().map(|text| game.position().parse_turn(text));
                let turns = spelled(&among.collect::<Result<Vec<_>, _>>()?);
                let untimed = Go { move_time: Some(TURN_TIME), ..Go::default() };
                self.choose_turn(&game, level, &Go { turns, ..clock.map_or(untimed, Go::from) })
            }
            Job::Analyse { game } => self.analyse(&game.replay()?).map(|()| Value::Null),
            Job::Review { game } => self.review(&game.replay()?).map(|()| Value::Null),
            Job::Stop => Ok(Value::Null),
        };
        answer.map_err(|error| anyhow!("the engine {error:#}"))
    }

    fn choose_turn(&mut self, game: &Game, level: u8, go: &Go) -> anyhow::Result<Value> {
        let settings = Settings { level, ..full_strength(game) };
        Ok(self.driver.search(game, settings, go, &mut drop)?.to_string().into())
    }

    fn analyse(&mut self, game: &Game) -> anyhow::Result<()> {
        let settings = Settings { lines: BEST_LINES, ..full_strength(game) };
        let mut values = self.driver.exact_values(game, settings)?;
        values.sort_by_key(|&(_, score)| Reverse(score));
        let shown = |&(turn, score): &(Turn, Score)| {
            let value = score.word();
            json!({ "turn": wire::turn(turn), "value": value })
        };
        (self.report)(json!({ "values": Vec::from_iter(values.iter().map(shown)) }));

        let mut lines = Vec::<BestLine>::new();
        let go = Go { move_time: Some(ANALYSIS_TIME), ..Go::default() };
        self.driver.search(game, settings, &go, &mut |line| {
            let Some(&first) = line.turns.first() else { return };
            let score = Assessment::new(line.score, vec![first], values.clone()).score;
            // The last iteration's lines stay until this one's displace them.
            lines.retain(|old| old.turns[0] != first);
            lines.insert(lines.len().min(line.rank - 1), BestLine { score, ..line });
            lines.truncate(BEST_LINES.into());
            let shown = lines.iter().map(|line| shown_line(line, game.position()));
            (self.report)(json!({ "lines": Vec::from_iter(shown) }));
        })?;
        Ok(())
    }

    fn review(&mut self, game: &Game) -> anyhow::Result<()> {
        let assess = |at: &Game, look: Look| {
            let settings = Settings { plays_by_tables: look == Look::First, ..full_strength(game) };
            let go = Go { move_time: Some(REVIEW_TIME * look.time_factor()), ..Go::default() };
            let mut latest = None;
            let best = self.driver.search(at, settings, &go, &mut |line| latest = Some(line))?;
            let BestLine { score, turns, .. } = latest.context("reports no scores")?;
            let line = if turns.first() == Some(&best) { turns } else { vec![best] };
            let values = match look {
                Look::First => self.driver.exact_values(at, settings)?,
                Look::Second => Vec::new(),
            };
            Ok(Assessment::new(score, line, values))
        };
        review(game, assess, |finding| (self.report)(shown_finding(&finding)))
    }
}

fn full_strength(game: &Game) -> Settings {
    Settings {
        variant: game.start().rule_set(),
        level: FULL_STRENGTH,
        lines: 1,
        plays_by_tables: true,
    }
}

/// As `searchmoves` takes them.
fn spelled(turns: &[Turn]) -> String {
    turns.iter().map(|turn| format!("{turn:#}")).collect::<Vec<_>>().join(" ")
}

fn shown_score(score: Score, mover: Side) -> Value {
    let for_white = advantage(score) * f64::from(mover.forward());
    json!({ "text": score_text(score, mover), "advantage": for_white })
}

fn shown_line(BestLine { depth, score, turns, .. }: &BestLine, position: &Position) -> Value {
    let mover = position.side_to_move();
    let turns: Vec<Value> = turns.iter().copied().map(wire::turn).collect();
    let (shown, meaning) =
        (shown_score(*score, mover), meaning(position.rule_set(), *score, mover));
    let is_estimate = matches!(score, Score::Centipoints(_));
    json!({ "score": shown, "meaning": meaning, "isEstimate": is_estimate, "depth": depth, "turns": turns })
}

/// A score in words. An estimate is no count of men: one more may be worth several in an ending.
fn meaning(rule_set: RuleSet, score: Score, mover: Side) -> String {
    let side = wire::phrase(rule_set, mover);
    match score {
        Score::Centipoints(-24..25) => "the chances are about even".into(),
        Score::Draw => "it is a draw with best play".into(),
        Score::Centipoints(25..75) => format!("the chances slightly favour {side}"),
        Score::Centipoints(75..200) => format!("the chances favour {side}"),
        Score::Centipoints(200..) => format!("the chances strongly favour {side}"),
        Score::WinIn(1 | 2) => format!("{side} can win within 1 move"),
        Score::WinIn(turns @ 3..) => format!("{side} can win within {} moves", turns.div_ceil(2)),
        Score::WinIn(0) | Score::TableWin(_) => format!("{side} can force a win"),
        Score::WinOrDraw => format!("{side} can force a draw, and perhaps a win"),
        Score::CursedWin => {
            format!("it is a draw: {side} would win but for a limit or a repetition")
        }
        Score::Centipoints(_)
        | Score::BlessedLoss
        | Score::DrawOrLoss
        | Score::TableLoss(_)
        | Score::LossIn(_) => meaning(rule_set, -score, mover.opponent()),
    }
}

fn shown_finding(Finding { ply, mover, assessment, judgement }: &Finding) -> Value {
    let fault = judgement.map(|judgement| Fault {
        name: judgement.name().to_owned(),
        mark: judgement.glyph().to_string(),
        better: assessment.line.iter().take(BETTER_TURNS).map(Turn::to_string).collect(),
    });
    json!({ "ply": ply, "score": shown_score(assessment.score, *mover), "fault": fault })
}
