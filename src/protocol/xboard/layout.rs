//! A rule set on XBoard's squares: its name there, its size, and its positions as XBoard's FEN.

use std::collections::BTreeMap;

use crate::board::Point;
use crate::notation::Excerpt;
use crate::rules::{Position, RuleSet, Setup, Side};

const MAX_FILES: u8 = 16;
/// XBoard writes the number of men in hand with two digits.
const MAX_IN_HAND: u32 = 99;
/// XBoard draws nothing narrower.
const MIN_SQUARES: u8 = 2;

/// XBoard's name for chess with any pieces and rules.
const FAIRY: &str = "fairy";

/// XBoard takes any name that holds one of these for a kind of chess.
const CHESS_WORDS: &str = "castle fischer bughouse crazyhouse losers suicide giveaway twokings \
    kriegspiel atomic 3check shatranj wild frc 960 w0 w1 w2 w3 w4 w5 w6 w7 w8 w9";

/// Other kinds of chess, such as `lion`, are only recognised at the head of a name.
pub(in crate::protocol) fn variant_name(rule_set: RuleSet) -> String {
    let name = rule_set.name();
    if CHESS_WORDS.split(' ').any(|word| name.contains(word)) {
        return name.chars().fold("alq".to_owned(), |text, letter| format!("{text}.{letter}"));
    }
    format!("alq-{name}")
}

pub(in crate::protocol) fn is_variant_name(text: &str, rule_set: RuleSet) -> bool {
    text.eq_ignore_ascii_case(&variant_name(rule_set)) || text.eq_ignore_ascii_case(rule_set.name())
}

/// Why XBoard cannot show a rule set truly.
#[derive(Debug, thiserror::Error)]
#[error("XBoard cannot show {0}: {1}")]
pub(crate) struct Unfit(RuleSet, UnfitCause);

#[derive(Debug, thiserror::Error)]
enum UnfitCause {
    #[error("its points do not lie on a grid of files and ranks")]
    OffGrid,
    #[error("it has {0} files, and there is room for {1}")]
    TooWide(u8, u8),
    #[error("it has more than {MAX_IN_HAND} men in one hand")]
    FullHand,
}

#[derive(Debug, thiserror::Error)]
pub(in crate::protocol) enum BadBoard {
    #[error("write the men, then w or b for the side to move")]
    Fields,
    #[error("the board has {0} files and {1} ranks")]
    Size(u8, u8),
    #[error("{0} is no man: White's are M and Black's are m")]
    Man(Excerpt),
}

/// A dot on a square, and what a click there does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::protocol) enum Marker {
    /// Ends the turn.
    End,
    /// Takes that man, and asks for another square.
    Leg,
    /// Takes that man, and ends XBoard's move though not the turn.
    LastLeg,
}

/// The squares that show a rule set's board. Each point is on the square of its name.
#[derive(Clone, Copy)]
pub(crate) struct XboardLayout {
    rule_set: RuleSet,
    pub files: u8,
    pub ranks: u8,
    /// The files on either side of the board that hold the men in hand.
    pub margin: u8,
}

impl XboardLayout {
    /// XBoard's names for the pieces that stand in for men, by [`Seating::piece`].
    pub const PIECES: [&str; 4] = ["Knight", "Bishop", "Rook", "Queen"];

    /// The squares, whether or not XBoard has room for them.
    pub(in crate::protocol) fn of(rule_set: RuleSet) -> XboardLayout {
        let [_, far] = rule_set.rules().board.corners();
        let [files, ranks] = [far.file(), far.rank()].map(|last| MIN_SQUARES.max(last + 1));
        XboardLayout { rule_set, files, ranks, margin: if rule_set.has_hands() { 2 } else { 0 } }
    }

    pub fn fit(rule_set: RuleSet) -> Result<XboardLayout, Unfit> {
        let (layout, start) = (XboardLayout::of(rule_set), Position::start(rule_set));
        let room = MAX_FILES - 2 * layout.margin;
        let cause = if !lies_on_grid(rule_set) {
            UnfitCause::OffGrid
        } else if layout.files > room {
            UnfitCause::TooWide(layout.files, room)
        } else if start.setup().in_hand.iter().any(|&count| count > MAX_IN_HAND) {
            UnfitCause::FullHand
        } else {
            return Ok(layout);
        };
        Err(Unfit(rule_set, cause))
    }

    /// The kind of chess that XBoard is told that this is. Under any but `bughouse`, a long chain
    /// would put a man that it takes into the taker's hand.
    fn parent(self) -> &'static str {
        let rules = self.rule_set.rules();
        if rules.has_hands() && rules.has_chains() { "bughouse" } else { FAIRY }
    }

    fn size(self) -> String {
        format!("{}x{}+{}", self.files, self.ranks, u8::from(self.rule_set.has_hands()))
    }

    /// The `-variant` to start XBoard with. It loads positions properly only under a name that it
    /// knows, and it will not start with `bughouse`.
    pub fn variant_setting(self) -> String {
        if self.parent() == FAIRY { FAIRY.to_owned() } else { variant_name(self.rule_set) }
    }

    /// What an XBoard that was started in that way calls the rule set.
    pub(in crate::protocol) fn alias(self) -> Option<String> {
        (self.parent() == FAIRY).then(|| format!("{}_{FAIRY}", self.size()).replace("8x8+0_", ""))
    }

    /// XBoard loads its pictures of pieces only once, so men that look different are different pieces.
    pub fn piece(self) -> usize {
        let is_herd = |side| usize::from(!self.rule_set.may_capture(side));
        is_herd(Side::White) + 2 * is_herd(Side::Black)
    }

    /// XBoard's letters for its pawn, the [`Seating::PIECES`] and its king: White's, then Black's.
    pub fn piece_letters(self) -> String {
        let mut white = ['.'; XboardLayout::PIECES.len() + 2];
        white[1 + self.piece()] = 'M';
        white.into_iter().chain(white.map(|letter| letter.to_ascii_lowercase())).collect()
    }

    /// What follows `setup`. XBoard lets White begin, whatever this says.
    pub(super) fn definition(self, position: &Position, parent: Option<&str>) -> String {
        let Setup { men, in_hand, .. } = position.setup();
        let letter = |side| if side == Side::White { 'M' } else { 'm' };
        let mut fen = self.squares(|point| men.get(&point).copied().map(letter));
        if self.rule_set.has_hands() {
            let [white, black] = in_hand.map(|count| count as usize);
            fen += &format!("[{}{}]", "M".repeat(white), "m".repeat(black));
        }
        let (letters, parent) = (self.piece_letters(), parent.unwrap_or(self.parent()));
        format!("({letters}) {}_{parent} {fen} w - - 0 1", self.size())
    }

    /// What follows `highlight`. XBoard ignores a click on a square with no marker, so the others
    /// get an invisible one, and the engine can say why the move is illegal.
    pub(super) fn markers(self, markers: &[(Point, Marker)]) -> String {
        self.squares(|point| {
            Some(match markers.iter().find(|&&(marked, _)| marked == point) {
                Some((_, Marker::End)) => 'Y',
                Some((_, Marker::Leg)) => 'C',
                Some((_, Marker::LastLeg)) => 'R',
                None => 'T',
            })
        })
    }

    fn squares(self, letter: impl Fn(Point) -> Option<char>) -> String {
        let rank = |rank| {
            let row: Vec<_> =
                (0..self.files).map(|file| Point::new(file, rank).and_then(&letter)).collect();
            let runs = row.chunk_by(|left, right| left.is_none() && right.is_none());
            runs.map(|run| run[0].map_or_else(|| run.len().to_string(), String::from)).collect()
        };
        (0..self.ranks).rev().map(rank).collect::<Vec<String>>().join("/")
    }

    /// Reads XBoard's FEN, which has no place for marks.
    pub(in crate::protocol) fn read(self, fen: &str) -> Result<Setup, BadBoard> {
        let mut fields = fen.split_whitespace();
        let board = fields.next().ok_or(BadBoard::Fields)?;
        let side_to_move = match fields.next() {
            Some("w") => Side::White,
            Some("b") => Side::Black,
            _ => return Err(BadBoard::Fields),
        };
        let (board, hands) = board.split_once('[').unwrap_or((board, ""));
        let mut setup = Setup { men: self.read_men(board)?, side_to_move, ..Setup::default() };
        for letter in hands.trim_end_matches([']', '-']).chars() {
            setup.in_hand[read_man(letter)? as usize] += 1;
        }
        let mut counters = fields.filter_map(|field| field.parse().ok());
        setup.quiet_turns = counters.next().unwrap_or(0);
        setup.move_number = counters.next().unwrap_or(1);
        Ok(setup)
    }

    fn read_men(self, board: &str) -> Result<BTreeMap<Point, Side>, BadBoard> {
        let wrong_size = || BadBoard::Size(self.files, self.ranks);
        if board.split('/').count() != usize::from(self.ranks) {
            return Err(wrong_size());
        }
        let mut men = BTreeMap::new();
        for (rank, row) in (0..self.ranks).rev().zip(board.split('/')) {
            let mut file = 0_u8;
            for run in row.split_inclusive(|symbol: char| !symbol.is_ascii_digit()) {
                let letter = run.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
                let gap = &run[..run.len() - letter.len()];
                let gap = if gap.is_empty() { 0 } else { gap.parse().unwrap_or(u8::MAX) };
                file = file.saturating_add(gap);
                if let Some(letter) = letter.chars().next() {
                    men.insert(Point::new(file, rank).ok_or_else(wrong_size)?, read_man(letter)?);
                    file += 1;
                }
            }
            if file != self.files {
                return Err(wrong_size());
            }
        }
        Ok(men)
    }
}

fn read_man(letter: char) -> Result<Side, BadBoard> {
    match letter {
        'M' => Ok(Side::White),
        'm' => Ok(Side::Black),
        _ => Err(BadBoard::Man(Excerpt::of(&letter.to_string()))),
    }
}

/// Whether the points are drawn by file and rank, at any scale.
fn lies_on_grid(rule_set: RuleSet) -> bool {
    const TOLERANCE: f64 = 0.01;
    [Point::file, Point::rank].into_iter().enumerate().all(|(axis, line)| {
        let place = |point| Some((f64::from(line(point)), rule_set.drawn_at(point)?[axis]));
        let mut places: Vec<_> = rule_set.points().filter_map(place).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(first, low), .., (last, high)] = places[..] else { return true };
        let gap = if first == last { 1.0 } else { (high - low) / (last - first) };
        let error = |&(line, at): &(f64, f64)| (low + gap * (line - first) - at).abs();
        gap > 0.0 && places.iter().all(|place| error(place) <= TOLERANCE * gap)
    })
}
