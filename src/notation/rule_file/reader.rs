use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{Cause, RuleSetError};
use super::{CAPTURE, CHAIN, STEPS, Words, registry};
use crate::board::{Board, Lines};
use crate::notation::Excerpt;
use crate::notation::fen::read_start;
use crate::rules::{Definition, RuleSet, Rules, Stepping, Variant};

const KEYS: [&str; 10] = [
    "name",
    "base",
    "lines",
    "start",
    "capture",
    "chain",
    "steps",
    "repetition",
    "quiet_limit",
    "move_limit",
];
const MAX_NAME_LENGTH: usize = 32;
const MAX_LIMIT: u32 = 1_000_000;

impl RuleSet {
    /// The longest file that [`RuleSet::from_toml`] reads.
    pub(crate) const MAX_FILE_BYTES: usize = 64 << 10;

    /// Reads a rule set's file. It may bear a built-in name only if it has just those rules.
    ///
    /// ```
    /// use alquerque_engine::RuleSet;
    ///
    /// let row = RuleSet::from_toml("name = 'row'\nlines = ['a1 b1 c1 d1']\nstart = 'w2b w'")?;
    /// assert_eq!(row.start().turns()[0].to_string(), "a1-b1");
    ///
    /// let error = RuleSet::from_toml("name = 'row'\nchain = 'long'").unwrap_err();
    /// assert!(error.to_string().starts_with("line 2: chain takes none, may-stop or to-the-end"));
    /// # Ok::<(), alquerque_engine::RuleSetError>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<RuleSet, RuleSetError> {
        let file = File::parse(text)?;
        let definition = file.definition(Some(RuleSet::default()))?;
        match definition.name.parse::<RuleSet>() {
            Err(_) => Ok(registry::rule_set(definition)),
            Ok(built_in) if built_in.fingerprint() == definition.fingerprint => Ok(built_in),
            Ok(built_in) => Err(file.error_in("name", Cause::NameTaken(built_in.0.base))),
        }
    }
}

pub(in crate::notation) fn read_built_in(
    variant: Variant,
    text: &str,
) -> Result<RuleSet, RuleSetError> {
    Ok(registry::rule_set(Definition { base: variant, ..File::parse(text)?.definition(None)? }))
}

struct File<'a> {
    text: &'a str,
    table: DeTable<'a>,
}

impl<'a> File<'a> {
    fn parse(text: &'a str) -> Result<File<'a>, RuleSetError> {
        let mut file = File { text, table: DeTable::new() };
        if text.len() > RuleSet::MAX_FILE_BYTES {
            return Err(file.error(None, Cause::TooLong(RuleSet::MAX_FILE_BYTES >> 10)));
        }
        let syntax = |error: toml::de::Error| {
            file.error(error.span(), Cause::Syntax(error.message().replace(char::is_control, " ")))
        };
        file.table = DeTable::parse(text).map_err(syntax)?.into_inner();
        let unknown = file.table.keys().filter(|key| !KEYS.contains(&key.get_ref().as_ref()));
        if let Some(key) = unknown.min_by_key(|key| key.span().start) {
            let cause = Cause::UnknownKey(Excerpt::of(key.get_ref()), KEYS.join(", "));
            return Err(file.error(Some(key.span()), cause));
        }
        Ok(file)
    }

    /// Only the file of the default rule set has no base, and it gives every key.
    fn definition(&self, default_base: Option<RuleSet>) -> Result<Definition, RuleSetError> {
        let name = self.name()?.ok_or_else(|| self.error(None, Cause::NoName))?;
        let names = format!("one of {}", Variant::names());
        let base = self.get("base", &names, |value| value.as_str()?.parse().ok())?.or(default_base);
        let own_lines = self.lines()?;
        let own_start = self.get("start", "a FEN", |value| value.as_str().map(str::to_owned))?;
        let base_start = base.filter(|_| own_lines.is_none()).map(|base| base.start().to_string());
        let start =
            own_start.or(base_start).ok_or_else(|| self.error_in("lines", Cause::NoStart))?;
        let lines = inherit(own_lines, base.map(|base| base.0.lines.clone()));
        let rules = self.rules(registry::board(&lines), base.map(RuleSet::rules))?;
        let start = read_start(&name, rules, &start)
            .map_err(|error| self.error_in("start", Cause::Start(error)))?;
        let base = base.map_or(Variant::default(), |base| base.0.base);
        Ok(Definition { name, base, lines, rules, start, fingerprint: 0 }.sealed())
    }

    fn name(&self) -> Result<Option<String>, RuleSetError> {
        let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let is_name = |name: &&str| {
            (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.bytes().all(is_allowed)
        };
        let expected = format!("up to {MAX_NAME_LENGTH} lower-case letters, digits and hyphens");
        self.get("name", &expected, |value| value.as_str().filter(is_name).map(str::to_owned))
    }

    fn lines(&self) -> Result<Option<Lines>, RuleSetError> {
        let Some(value) = self.table.get("lines") else { return Ok(None) };
        let unfit = |value| self.unfit("lines", "a list such as [\"a1 b1 c1\", \"a1 a2\"]", value);
        let items = value.get_ref().as_array().filter(|items| !items.is_empty());
        let mut lines = Lines::default();
        for item in items.ok_or_else(|| unfit(value))? {
            let text = item.get_ref().as_str().ok_or_else(|| unfit(item))?;
            let point =
                |name: &str| name.parse().map_err(|error| Cause::Point(Excerpt::of(name), error));
            let points = text.split_whitespace().map(point).collect::<Result<_, _>>();
            let add =
                |points| lines.add(points).map_err(|error| Cause::Line(Excerpt::of(text), error));
            points.and_then(add).map_err(|cause| self.error(Some(item.span()), cause))?;
        }
        Ok(Some(lines))
    }

    fn rules(&self, board: Board, base: Option<Rules>) -> Result<Rules, RuleSetError> {
        let repetition = self.get("repetition", "true or false", DeValue::as_bool)?;
        let rules = Rules {
            board,
            capturing: inherit(self.word("capture", CAPTURE)?, base.map(|base| base.capturing)),
            chaining: inherit(self.word("chain", CHAIN)?, base.map(|base| base.chaining)),
            stepping: inherit(self.word("steps", STEPS)?, base.map(|base| base.stepping)),
            repetition: inherit(repetition, base.map(|base| base.repetition)),
            quiet_limit: inherit(self.limit("quiet_limit")?, base.map(|base| base.quiet_limit)),
            move_limit: inherit(self.limit("move_limit")?, base.map(|base| base.move_limit)),
        };
        // A state has room for a man's bar to one of two sides.
        match board.sites().into_iter().find(|&site| board.beside(site)[1].len() > 1) {
            Some(site) if rules.stepping == Stepping::Forward => {
                Err(self.error_in("lines", Cause::TooManySideways(board.point(site))))
            }
            _ => Ok(rules),
        }
    }

    fn word<T: Copy>(&self, key: &'static str, words: Words<T>) -> Result<Option<T>, RuleSetError> {
        let [first, second, third] = words.map(|(word, _)| word);
        self.get(key, &format!("{first}, {second} or {third}"), |value| {
            let text = value.as_str()?;
            words
                .iter()
                .find(|(word, _)| word.eq_ignore_ascii_case(text))
                .map(|&(_, meaning)| meaning)
        })
    }

    fn limit(&self, key: &'static str) -> Result<Option<Option<u32>>, RuleSetError> {
        self.get(key, &format!("a whole number up to {MAX_LIMIT}, or 0 for none"), |value| {
            let digits = value.as_integer()?;
            let limit = u32::from_str_radix(digits.as_str(), digits.radix()).ok()?;
            (limit <= MAX_LIMIT).then_some((limit > 0).then_some(limit))
        })
    }

    /// A key's value, if the file has the key.
    fn get<T>(
        &self,
        key: &'static str,
        expected: &str,
        read: impl FnOnce(&DeValue<'a>) -> Option<T>,
    ) -> Result<Option<T>, RuleSetError> {
        let read = |value: &Spanned<_>| {
            read(value.get_ref()).ok_or_else(|| self.unfit(key, expected, value))
        };
        self.table.get(key).map(read).transpose()
    }

    fn unfit(
        &self,
        key: &'static str,
        expected: &str,
        value: &Spanned<DeValue<'_>>,
    ) -> RuleSetError {
        let (span, value) = (value.span(), value.get_ref());
        let text = value.as_str().or(self.text.get(span.clone())).unwrap_or_default();
        let (kind, found) = (value.type_str(), Excerpt::of(text));
        self.error(Some(span), Cause::Value { key, expected: expected.to_owned(), kind, found })
    }

    fn error_in(&self, key: &str, cause: Cause) -> RuleSetError {
        self.error(self.table.get(key).map(Spanned::span), cause)
    }

    fn error(&self, span: Option<Range<usize>>, cause: Cause) -> RuleSetError {
        let line_of = |span: Range<usize>| {
            1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
        };
        RuleSetError { line: span.map(line_of), cause: Box::new(cause) }
    }
}

fn inherit<T>(own: Option<T>, base: Option<T>) -> T {
    own.or(base).expect("a file without a base gives every key")
}
