//! What a table's file is called.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Values,
    Distances,
}

impl Content {
    /// In the order of writing: values come last, since they are what makes an engine use a layer.
    pub(super) const BOTH: [Content; 2] = [Content::Distances, Content::Values];

    pub(super) fn extension(self) -> &'static str {
        match self {
            Content::Values => ".values",
            Content::Distances => ".distances",
        }
    }
}

/// As in `forced-08.values`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableName<'a> {
    pub rule_set: &'a str,
    pub men: u32,
    pub content: Content,
}

impl<'a> TableName<'a> {
    pub fn parse(name: &'a str) -> Option<TableName<'a>> {
        Content::BOTH.into_iter().find_map(|content| {
            let (rule_set, men) = name.strip_suffix(content.extension())?.rsplit_once('-')?;
            Some(TableName { rule_set, men: men.parse().ok()?, content })
        })
    }
}

impl fmt::Display for TableName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:02}{}", self.rule_set, self.men, self.content.extension())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_name_is_read_as_it_was_written(rule_set in "[a-z0-9-]{1,12}", men in 0..65_u32) {
            for content in Content::BOTH {
                let name = TableName { rule_set: &rule_set, men, content };
                let (table, proof) = (name.to_string(), format!("{rule_set}.proof"));
                prop_assert_eq!(TableName::parse(&table), Some(name));
                prop_assert_eq!(TableName::parse(&proof), None);
            }
        }
    }
}
