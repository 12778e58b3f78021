//! Sets of places in a run, as the gaps between them. Most gaps take one byte.

#[derive(Clone, Default)]
pub(super) struct Gaps {
    bytes: Vec<u8>,
    last: u32,
}

impl Gaps {
    /// Places must rise.
    #[inline(always)]
    pub fn push(&mut self, place: u32) {
        put_number(&mut self.bytes, place - std::mem::replace(&mut self.last, place));
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Moves the set to the end of `out`.
    pub fn drain_into(&mut self, out: &mut Vec<u8>) {
        put_set(out, &self.bytes);
        self.bytes.clear();
        self.last = 0;
    }
}

/// Adds a set after its length.
pub(super) fn put_set(out: &mut Vec<u8>, set: &[u8]) {
    put_number(out, set.len() as u32);
    out.extend(set);
}

pub(super) fn take_set<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let length = take_number(rest).unwrap_or(0);
    rest.split_off(..length as usize).unwrap_or_default()
}

#[inline(always)]
pub(super) fn places(mut set: &[u8]) -> impl Iterator<Item = u32> {
    let mut place = 0;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            place += take_number(&mut set)?;
            Some(place)
        },
    )
}

/// Seven bits a byte, lowest first. The top bit says that more follow.
#[inline(always)]
fn put_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 128 {
        out.push(number as u8 | 128);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline(always)]
fn take_number(rest: &mut &[u8]) -> Option<u32> {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = *rest.split_off_first()?;
        number |= u32::from(byte % 128) << shift;
        if byte < 128 {
            return Some(number);
        }
        shift += 7;
    }
}
