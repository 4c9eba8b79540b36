//! The newest entries, as bytes beside the recorder's other fields. Most instants then touch no other memory.
//!
//! Each entry begins with a tag. The few that nearly every instant writes have a short form, which takes a handful of
//! instructions. Any other is [`LONG`], and is followed by its serialised form.

use std::borrow::Cow;

use super::log::{Cause, Entry, LoggedPart};
use super::question::{Question, Reply};
use crate::actor::pending::PlayerInput;
use crate::{AbilityId, InputId, TargetId, Time};

pub(super) const LONG: u8 = 0;
const TIMERS: u8 = 1;
const HITS: u8 = 2;
const FINISH: u8 = 3;
const PRESS: u8 = 4;
const RELEASE: u8 = 5;
const NONE_IN_REACH: u8 = 6;
const ONE_IN_REACH: u8 = 7;
/// An instant's tag is this, with any of the three bits below.
const INSTANT: u8 = 8;
const IS_OWN: u8 = 1;
const WAS_POLLING: u8 = 2;
const HAS_HIT_DUE: u8 = 4;

/// The most bytes of a short form.
const SHORT_BYTES: usize = 16;
/// This fills the recorder's first three cache lines.
const STAGED_BYTES: usize = 111;

#[derive(Clone, Debug)]
pub(super) struct Staging {
    used: u8,
    bytes: [u8; STAGED_BYTES],
}

impl Staging {
    pub const EMPTY: Self = Self { used: 0, bytes: [0; STAGED_BYTES] };

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.used)]
    }

    /// Whether another instant might not fit.
    #[inline]
    pub fn is_filling(&self) -> bool {
        usize::from(self.used) > STAGED_BYTES / 2
    }

    #[inline]
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Adds an entry, and says whether it had a short form and there was room.
    #[inline(always)]
    pub fn add_short(&mut self, entry: &Entry<'_>) -> bool {
        let room = self.bytes.get_mut(usize::from(self.used)..).and_then(|room| room.first_chunk_mut());
        let Some(length) = room.and_then(|room| write_short(entry, room)) else { return false };
        self.used += length as u8;
        true
    }

    /// Adds an entry, and says whether there was room.
    pub fn add_long(&mut self, entry: &Entry<'_>) -> bool {
        let Some((tag, room)) = self.bytes[usize::from(self.used)..].split_first_mut() else { return false };
        let Ok(written) = postcard::to_slice(entry, room) else { return false };
        *tag = LONG;
        self.used += 1 + written.len() as u8;
        true
    }
}

/// Writes an entry's short form, if it has one, and returns its length.
#[inline(always)]
fn write_short(entry: &Entry<'_>, out: &mut [u8; SHORT_BYTES]) -> Option<usize> {
    match entry {
        Entry::Instant { delay, cause } => {
            let bit = |is_set: bool, bit: u8| u8::from(is_set) * bit;
            let bits = bit(cause.is_own, IS_OWN) | bit(cause.was_polling, WAS_POLLING);
            let delay = u32::try_from(delay.flicks()).ok()?;
            write_fields(out, INSTANT | bits | bit(cause.has_hit_due, HAS_HIT_DUE), [&delay.to_le_bytes()])
        }
        Entry::Part(LoggedPart::Timers) => write_fields(out, TIMERS, []),
        Entry::Part(LoggedPart::Hits) => write_fields(out, HITS, []),
        Entry::Part(LoggedPart::Finish) => write_fields(out, FINISH, []),
        Entry::Player(PlayerInput::Press(input)) => write_fields(out, PRESS, [&[u8::try_from(input.index()).ok()?]]),
        Entry::Player(PlayerInput::Release(input)) => {
            write_fields(out, RELEASE, [&[u8::try_from(input.index()).ok()?]])
        }
        Entry::Answer {
            after,
            question: Question::InReach { ability, hit: Some(hit) },
            reply: Reply::Targets(found),
        } => {
            let counts = [u8::try_from(*after).ok()?, u8::try_from(*hit).ok()?];
            let ability = (ability.index() as u32).to_le_bytes();
            match found[..] {
                [] => write_fields(out, NONE_IN_REACH, [&counts, &ability]),
                [target] => write_fields(out, ONE_IN_REACH, [&counts, &ability, &target.0.to_le_bytes()]),
                _ => None,
            }
        }
        _ => None,
    }
}

#[inline(always)]
fn write_fields<const N: usize>(out: &mut [u8; SHORT_BYTES], tag: u8, fields: [&[u8]; N]) -> Option<usize> {
    out[0] = tag;
    let mut length = 1;
    for field in fields {
        out.get_mut(length..length + field.len())?.copy_from_slice(field);
        length += field.len();
    }
    Some(length)
}

/// Reads the first entry of some bytes, in either form, and returns it with the bytes that follow.
pub(super) fn read_entry(bytes: &[u8]) -> Option<(Entry<'_>, &[u8])> {
    let (&tag, rest) = bytes.split_first()?;
    match tag {
        LONG => postcard::take_from_bytes(rest).ok(),
        TIMERS => Some((Entry::Part(LoggedPart::Timers), rest)),
        HITS => Some((Entry::Part(LoggedPart::Hits), rest)),
        FINISH => Some((Entry::Part(LoggedPart::Finish), rest)),
        PRESS | RELEASE => {
            let (&index, rest) = rest.split_first()?;
            let input = InputId::new(usize::from(index));
            Some((
                Entry::Player(if tag == PRESS { PlayerInput::Press(input) } else { PlayerInput::Release(input) }),
                rest,
            ))
        }
        NONE_IN_REACH | ONE_IN_REACH => read_reach(tag, rest),
        _ => {
            let (&delay, rest) = rest.split_first_chunk::<4>()?;
            let has = |bit: u8| tag & bit != 0;
            let cause = Cause { is_own: has(IS_OWN), was_polling: has(WAS_POLLING), has_hit_due: has(HAS_HIT_DUE) };
            Some((Entry::Instant { delay: Time::from_flicks(i64::from(u32::from_le_bytes(delay))), cause }, rest))
        }
    }
}

fn read_reach(tag: u8, bytes: &[u8]) -> Option<(Entry<'_>, &[u8])> {
    let (&[after, hit], rest) = bytes.split_first_chunk::<2>()?;
    let (&ability, mut rest) = rest.split_first_chunk::<4>()?;
    let mut found = Vec::new();
    if tag == ONE_IN_REACH {
        let (&target, after_target) = rest.split_first_chunk::<8>()?;
        found.push(TargetId(u64::from_le_bytes(target)));
        rest = after_target;
    }
    let ability = AbilityId::new(u32::from_le_bytes(ability) as usize);
    let question = Question::InReach { ability, hit: Some(usize::from(hit)) };
    Some((Entry::Answer { after: u32::from(after), question, reply: Reply::Targets(Cow::Owned(found)) }, rest))
}
