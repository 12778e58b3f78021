use std::fmt;

/// A user's text as an error message quotes it: escaped, and cut short if long.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt(String);

impl Excerpt {
    const MAX_CHARS: usize = 80;

    pub fn of(text: &str) -> Excerpt {
        match text.char_indices().nth(Excerpt::MAX_CHARS) {
            Some((end, _)) => Excerpt(format!("{}...", &text[..end])),
            None => Excerpt(text.to_owned()),
        }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}
