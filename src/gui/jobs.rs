//! The work that the page gives an engine.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::driver::{BestLine, Driver, Settings};
use super::wire::{self, GameText};
use crate::analysis::{Assessment, Evaluation, Finding, review};
use crate::protocol::Go;
use crate::rules::{Game, Side, Turn};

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
    Worker { driver, report }.run(job)
}

struct Worker<'a> {
    driver: &'a mut dyn Driver,
    report: &'a mut dyn FnMut(Value),
}

impl Worker<'_> {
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
        let values = self.report_values(game, settings)?;
        let mut lines: Vec<BestLine> = Vec::new();
        let go = Go { move_time: Some(ANALYSIS_TIME), ..Go::default() };
        self.driver.search(game, settings, &go, &mut |mut line| {
            let Some(&first) = line.assessment.line.first() else { return };
            line.assessment.values.extend(values.iter().find(|(turn, _)| *turn == first));
            line.assessment = line.assessment.with_exact_value();
            // The last iteration's lines stay until this one's displace them.
            lines.retain(|old| old.assessment.line[0] != first);
            lines.insert(lines.len().min(line.rank - 1), line);
            lines.truncate(BEST_LINES.into());
            (self.report)(json!({ "lines": lines.iter().map(shown_line).collect::<Vec<_>>() }));
        })?;
        Ok(())
    }

    /// The exact values of the turns as this game has them.
    fn report_values(
        &mut self,
        game: &Game,
        settings: Settings,
    ) -> anyhow::Result<Vec<(Turn, Evaluation)>> {
        let mover = game.position().side_to_move();
        let mut values = self.driver.exact_values(game, settings)?;
        let mut listed: Vec<_> =
            values.iter().map(|&pair| shown_value(pair, mover, false)).collect();
        // With a fresh count a win is seldom spoiled, and finding out may need a download.
        if game.position().quiet_turns() == 0 {
            (self.report)(json!({ "values": listed }));
        }
        for ((turn, value), shown) in values.iter_mut().zip(&mut listed) {
            if *value != Evaluation::Draw && self.is_spoiled(game, settings, *turn)? {
                *value = Evaluation::Draw;
                *shown = shown_value((*turn, *value), mover, true);
            }
        }
        (self.report)(json!({ "values": listed }));
        Ok(values)
    }

    /// The tables know nothing of a game's history. The search does, and scores a decisive turn
    /// as level if repetition or the count of quiet turns will draw first.
    fn is_spoiled(&mut self, game: &Game, settings: Settings, turn: Turn) -> anyhow::Result<bool> {
        if turn.removes_men() {
            return Ok(false);
        }
        let go = Go { depth: Some(1), turns: spelled(&[turn]), ..Go::default() };
        let mut is_level = false;
        self.driver.search(game, settings, &go, &mut |BestLine { assessment, .. }| {
            if assessment.line.first() == Some(&turn) {
                is_level =
                    matches!(assessment.evaluation, Evaluation::Estimate(0) | Evaluation::Draw);
            }
        })?;
        Ok(is_level)
    }

    fn review(&mut self, game: &Game) -> anyhow::Result<()> {
        let settings = full_strength(game);
        let go = Go { move_time: Some(REVIEW_TIME), ..Go::default() };
        let assess = |at: &Game| {
            let mut latest = None;
            let best = self.driver.search(at, settings, &go, &mut |line| latest = Some(line))?;
            let Assessment { evaluation, line, .. } =
                latest.context("reports no scores")?.assessment;
            let line = if line.first() == Some(&best) { line } else { vec![best] };
            Ok(Assessment { evaluation, line, values: self.driver.exact_values(at, settings)? })
        };
        review(game, assess, |finding| (self.report)(shown_finding(&finding)))
    }
}

fn full_strength(game: &Game) -> Settings {
    Settings { variant: game.start().rule_set(), level: FULL_STRENGTH, lines: 1 }
}

/// As `searchmoves` takes them.
fn spelled(turns: &[Turn]) -> String {
    turns.iter().map(|turn| format!("{turn:#}")).collect::<Vec<_>>().join(" ")
}

fn shown_score(evaluation: Evaluation) -> Value {
    json!({ "text": evaluation.to_string(), "advantage": evaluation.advantage(Side::White) })
}

fn shown_value((turn, value): (Turn, Evaluation), mover: Side, spoiled: bool) -> Value {
    json!({ "turn": wire::turn(turn), "value": value.value_for(mover), "spoiled": spoiled })
}

fn shown_line(BestLine { depth, assessment, .. }: &BestLine) -> Value {
    let score = shown_score(assessment.evaluation);
    let turns: Vec<Value> = assessment.line.iter().copied().map(wire::turn).collect();
    json!({ "score": score, "depth": depth, "turns": turns })
}

fn shown_finding(Finding { ply, assessment, judgement }: &Finding) -> Value {
    let fault = judgement.map(|(judgement, _)| {
        let better: Vec<_> =
            assessment.line.iter().take(BETTER_TURNS).map(Turn::to_string).collect();
        json!({ "name": judgement.name(), "mark": judgement.glyph().to_string(), "better": better })
    });
    json!({ "ply": ply, "score": shown_score(assessment.evaluation), "fault": fault })
}
