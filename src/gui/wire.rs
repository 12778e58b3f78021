//! The JSON between the page and its back end: numbered requests and their replies, and the rule
//! sets, positions, turns and results in them.

use anyhow::ensure;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::board::Point;
use crate::notation::pgn::{GameResult, Record};
use crate::rules::{Game, Mark, Position, RuleSet, Setup, Side, Turn};

const MAX_LINE_TURNS: usize = 5000;

/// A request and its number, which is 0 if it has none.
pub fn request<T: DeserializeOwned>(text: &str) -> (u64, anyhow::Result<T>) {
    match serde_json::from_str::<Value>(text) {
        Ok(value) => {
            let id = value["id"].as_u64().unwrap_or_default();
            (id, T::deserialize(value).map_err(Into::into))
        }
        Err(error) => (0, Err(error.into())),
    }
}

/// Any number of these may come before the answer.
pub fn progress(id: u64, progress: Value) -> String {
    json!({ "id": id, "progress": progress }).to_string()
}

pub fn answer(id: u64, answer: anyhow::Result<Value>) -> String {
    match answer {
        Ok(answer) => json!({ "id": id, "answer": answer }),
        Err(error) => json!({ "id": id, "error": format!("{error:#}") }),
    }
    .to_string()
}

/// A rule set, by a built-in name or by its whole file. So no answer depends on an earlier one.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct RuleSetText(pub RuleSet);

impl TryFrom<String> for RuleSetText {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<RuleSetText> {
        let is_file = text.contains('=');
        Ok(RuleSetText(if is_file { RuleSet::from_toml(&text)? } else { text.parse()? }))
    }
}

impl From<RuleSetText> for String {
    fn from(RuleSetText(rule_set): RuleSetText) -> String {
        rule_set.variant().map_or_else(|| rule_set.to_toml(), |variant| variant.to_string())
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct PointText(pub Point);

impl TryFrom<String> for PointText {
    type Error = anyhow::Error;

    fn try_from(name: String) -> anyhow::Result<PointText> {
        Ok(PointText(name.parse()?))
    }
}

impl From<PointText> for String {
    fn from(PointText(point): PointText) -> String {
        point.to_string()
    }
}

pub fn names(points: &[Point]) -> Vec<PointText> {
    points.iter().copied().map(PointText).collect()
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SideText {
    White,
    Black,
}

impl From<Side> for SideText {
    fn from(side: Side) -> SideText {
        [SideText::White, SideText::Black][side as usize]
    }
}

impl From<SideText> for Side {
    fn from(side: SideText) -> Side {
        [Side::White, Side::Black][side as usize]
    }
}

#[derive(Deserialize)]
pub struct GameText {
    variant: RuleSetText,
    start: String,
    turns: Vec<String>,
}

impl GameText {
    pub fn replay(&self) -> anyhow::Result<Game> {
        check_length(self.turns.len())?;
        let mut game = Game::new(Position::from_fen(self.variant.0, &self.start)?);
        for text in &self.turns {
            extend(&mut game, text)?;
        }
        Ok(game)
    }
}

fn check_length(turns: usize) -> anyhow::Result<()> {
    ensure!(turns <= MAX_LINE_TURNS, "the board takes games of up to {MAX_LINE_TURNS} turns");
    Ok(())
}

/// Plays a turn as a person may type it.
fn extend(game: &mut Game, text: &str) -> anyhow::Result<Turn> {
    check_length(game.turns().len() + 1)?;
    let turn = game.position().parse_turn(&text.split_whitespace().collect::<String>())?;
    game.push(turn);
    Ok(turn)
}

/// What a FEN says, so that the page need not read one.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetupText {
    white: Vec<PointText>,
    black: Vec<PointText>,
    in_hand: Hands,
    side: SideText,
    marked: Vec<PointText>,
    bars: Vec<[PointText; 2]>,
    quiet_turns: u32,
    move_number: u32,
}

#[derive(Deserialize, Serialize)]
struct Hands {
    white: u32,
    black: u32,
}

impl From<Setup> for SetupText {
    fn from(setup: Setup) -> SetupText {
        let Setup { men, in_hand, side_to_move, marks, quiet_turns, move_number } = setup;
        let [white, black] = [Side::White, Side::Black].map(|side| {
            men.iter().filter(|&(_, &man)| man == side).map(|(&at, _)| PointText(at)).collect()
        });
        let (mut marked, mut bars) = (Vec::new(), Vec::new());
        for mark in marks {
            match mark {
                Mark::Huff(man) => marked.push(PointText(man)),
                Mark::Bar(man, target) => bars.push([man, target].map(PointText)),
            }
        }
        let side = side_to_move.into();
        let in_hand = Hands { white: in_hand[0], black: in_hand[1] };
        SetupText { white, black, in_hand, side, marked, bars, quiet_turns, move_number }
    }
}

impl From<SetupText> for Setup {
    fn from(text: SetupText) -> Setup {
        let SetupText { white, black, in_hand, side, marked, bars, quiet_turns, move_number } =
            text;
        let white = white.into_iter().map(|man| (man.0, Side::White));
        let black = black.into_iter().map(|man| (man.0, Side::Black));
        let huffs = marked.into_iter().map(|man| Mark::Huff(man.0));
        let bars = bars.into_iter().map(|[man, target]| Mark::Bar(man.0, target.0));
        let (men, marks) = (white.chain(black).collect(), huffs.chain(bars).collect());
        Setup {
            men,
            in_hand: [in_hand.white, in_hand.black],
            side_to_move: side.into(),
            marks,
            quiet_turns,
            move_number,
        }
    }
}

/// How a game ended, on the board or off it.
#[derive(Deserialize, Serialize)]
pub struct ResultText {
    winner: Option<SideText>,
    pub cause: String,
}

impl ResultText {
    /// `reason` may begin with who won, as that of an outcome does.
    pub fn new(rule_set: RuleSet, winner: Option<Side>, reason: &str) -> ResultText {
        let cause = reason.strip_prefix(&ResultText::heading(rule_set, winner)).unwrap_or(reason);
        ResultText { winner: winner.map(Into::into), cause: cause.to_owned() }
    }

    pub fn heading(rule_set: RuleSet, winner: Option<Side>) -> String {
        winner.map_or_else(|| "Draw".to_owned(), |side| victory(rule_set, side)) + ": "
    }

    pub fn result(&self) -> GameResult {
        GameResult::of(self.winner.map(Into::into))
    }

    pub fn reason(&self, rule_set: RuleSet) -> String {
        ResultText::heading(rule_set, self.winner.map(Into::into)) + &self.cause
    }
}

/// A side's name may be singular or plural, so no verb beside one may have to agree with it.
pub fn victory(rule_set: RuleSet, winner: Side) -> String {
    let verb = if rule_set.has_side_names() { "won" } else { "wins" };
    format!("{} {verb}", rule_set.side_title(winner))
}

/// A side within a sentence: `White`, or `the goats`.
pub fn phrase(rule_set: RuleSet, side: Side) -> String {
    let name = rule_set.side_name(side);
    if name.starts_with(char::is_lowercase) { format!("the {name}") } else { name.to_owned() }
}

/// The position that stands, and the result there.
pub fn position(game: &Game) -> Value {
    let rule_set = game.position().rule_set();
    let mut shown = json!(SetupText::from(game.position().setup()));
    shown["fen"] = game.position().to_string().into();
    shown["result"] =
        json!(game.outcome().map(|end| ResultText::new(rule_set, end.winner, &end.to_string())));
    shown
}

pub fn turn(turn: Turn) -> Value {
    turn_by(turn, &turn.path(), &turn.jumped())
}

/// A turn by one of its routes.
pub fn turn_by(turn: Turn, path: &[Point], taken: &[Point]) -> Value {
    json!({
        "text": turn.to_string(),
        "huff": turn.huff().map(PointText),
        "path": names(path),
        "taken": names(taken),
        "isPlacement": turn.placed().is_some(),
    })
}

/// Plays a turn, and tells of it and of the position after it.
pub fn step(game: &mut Game, text: &str) -> anyhow::Result<Value> {
    Ok(json!({ "turn": turn(extend(game, text)?), "position": position(game) }))
}

/// Its board, and its rules in words.
pub fn rule_set(rule_set: RuleSet) -> Value {
    let place = |point| json!({ "name": PointText(point), "at": rule_set.drawn_at(point) });
    let line = |points| {
        let circle = rule_set.circle(points);
        let circle =
            circle.map(|circle| json!({ "centre": circle.centre, "radius": circle.radius }));
        json!({ "points": names(points), "circle": circle })
    };
    let [white, black] = Side::BOTH.map(|side| {
        json!({
            "name": (rule_set.side_name(side) != side.to_string()).then(|| rule_set.side_name(side)),
            "title": rule_set.side_title(side),
            "phrase": phrase(rule_set, side),
            "victory": victory(rule_set, side),
            "captures": rule_set.may_capture(side),
            "fewest": rule_set.fewest(side),
        })
    });
    let paragraphs = rule_set
        .paragraphs()
        .into_iter()
        .map(|(title, text)| json!({ "title": title, "text": text }));
    let (points, start) = (rule_set.points().count(), Game::new(Position::start(rule_set)));
    let pgn = Record::new(&start).to_string();
    json!({
        "variant": RuleSetText(rule_set),
        "name": rule_set.name(),
        "summary": format!("{} on {points} points. {}", rule_set.armies(), rule_set.summary()),
        "rules": paragraphs.collect::<Vec<_>>(),
        "capturing": rule_set.capture_word(),
        "points": rule_set.points().map(place).collect::<Vec<_>>(),
        "lines": rule_set.lines().map(line).collect::<Vec<_>>(),
        "hasOwnLayout": rule_set.has_own_layout(),
        "sides": { "white": white, "black": black },
        "isHunt": rule_set.rules().is_hunt(),
        "hasHands": rule_set.has_hands(),
        "start": position(&start),
        "pgnTags": pgn.lines().filter(|tag| tag.starts_with("[Variant")).collect::<Vec<_>>(),
    })
}

/// What a review found wrong with a turn.
#[derive(Deserialize, Serialize)]
pub struct Fault {
    pub name: String,
    pub mark: String,
    pub better: Vec<String>,
}

/// A line as far as it is legal.
pub fn legal_line<'a>(
    start: Position,
    texts: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = Turn> {
    texts.scan(start, |at, text| at.parse_turn(text).ok().inspect(|&turn| *at = at.after(turn)))
}
