//! The newest entries, as bytes beside the recorder's other fields. Most instants then touch no segment.
//!
//! Each entry begins with a tag. Those of ordinary play have a short form, which takes a handful of instructions. Any
//! other is [`LONG`], and is followed by its serialised form. A short answer is about the last [`TARGET`] before it.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use super::log::{Cause, Entry, LoggedPart};
use super::question::{Question, Reply};
use crate::actor::pending::PlayerInput;
use crate::actor::prefetch::prefetch_bytes;
use crate::{AbilityId, InputId, TargetId, Time};

pub(super) const LONG: u8 = 0;
const TIMERS: u8 = 1;
const HITS: u8 = 2;
const FINISH: u8 = 3;
const PRESS: u8 = 4;
const RELEASE: u8 = 5;
const TARGET: u8 = 6;
const NONE_IN_REACH: u8 = 7;
const IN_REACH: u8 = 8;
const NO_DEFENCE: u8 = 9;
const NOT_DEAD: u8 = 10;
const STRIKE: u8 = 11;
/// An instant's tag is this, with either or both of the bits below.
const INSTANT: u8 = 12;
const IS_OWN: u8 = 1;
const WAS_POLLING: u8 = 2;

/// The target at the start of a segment.
const FIRST_TARGET: TargetId = TargetId(0);

/// The most bytes of a short form.
const SHORT_BYTES: usize = 20;
/// Moving them to a segment waits for memory that is far from any other, so there is room for some seconds of play.
const STAGED_BYTES: usize = 470;
/// Room for an ordinary instant.
const INSTANT_BYTES: usize = 64;

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Staging {
    /// Whom the short answers are about.
    target: TargetId,
    used: u16,
    bytes: [u8; STAGED_BYTES],
}

impl Staging {
    /// As it is at the start of a segment.
    pub const EMPTY: Self = Self { target: FIRST_TARGET, used: 0, bytes: [0; STAGED_BYTES] };

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.used)]
    }

    #[inline]
    pub fn used(&self) -> u16 {
        self.used
    }

    /// Asks for the memory that the next instant writes, if this many bytes are used. Nothing is read.
    #[inline]
    pub fn prefetch(&self, used: u16) {
        let next = self.bytes.as_ptr().wrapping_add(usize::from(used));
        prefetch_bytes(next, 1);
        prefetch_bytes(next.wrapping_add(2 * SHORT_BYTES), 1);
    }

    /// Whether another instant might not fit.
    #[inline]
    pub fn is_filling(&self) -> bool {
        usize::from(self.used) > STAGED_BYTES - INSTANT_BYTES
    }

    #[inline]
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Adds an entry, and says whether it had a short form and there was room.
    #[inline(always)]
    pub fn add_short(&mut self, entry: &Entry<'_>) -> bool {
        self.try_short(entry).is_some()
    }

    /// Adds an entry, and says whether there was room.
    pub fn add_long(&mut self, entry: &Entry<'_>) -> bool {
        let Some((tag, room)) = self.bytes[usize::from(self.used)..].split_first_mut() else { return false };
        let Ok(written) = postcard::to_slice(entry, room) else { return false };
        *tag = LONG;
        self.used += 1 + written.len() as u16;
        true
    }

    #[inline(always)]
    fn try_short(&mut self, entry: &Entry<'_>) -> Option<()> {
        match *entry {
            Entry::Instant { delay, cause } => {
                let bits = (u8::from(cause.is_own) * IS_OWN) | (u8::from(cause.was_polling) * WAS_POLLING);
                self.add(INSTANT | bits, [&u32::try_from(delay.flicks()).ok()?.to_le_bytes()])
            }
            Entry::Part(LoggedPart::Timers) => self.add(TIMERS, []),
            Entry::Part(LoggedPart::Hits) => self.add(HITS, []),
            Entry::Part(LoggedPart::Finish) => self.add(FINISH, []),
            Entry::Player(PlayerInput::Press(input)) => self.add(PRESS, [&[u8::try_from(input.index()).ok()?]]),
            Entry::Player(PlayerInput::Release(input)) => self.add(RELEASE, [&[u8::try_from(input.index()).ok()?]]),
            Entry::Answer { after, question, ref reply } => self.try_answer(u8::try_from(after).ok()?, question, reply),
            _ => None,
        }
    }

    #[inline(always)]
    fn try_answer(&mut self, after: u8, question: Question, reply: &Reply<'_>) -> Option<()> {
        let bytes_of = |ability: AbilityId| u16::try_from(ability.index()).ok().map(u16::to_le_bytes);
        match (question, reply) {
            (Question::InReach { ability, hit: Some(hit) }, Reply::Targets(found)) => {
                let tag = match found[..] {
                    [] => NONE_IN_REACH,
                    [target] => self.name_target(target).map(|()| IN_REACH)?,
                    _ => return None,
                };
                self.add(tag, [&[after], &bytes_of(ability)?, &[u8::try_from(hit).ok()?]])
            }
            (Question::Defence { target }, Reply::Defence(None)) => {
                self.name_target(target)?;
                self.add(NO_DEFENCE, [&[after]])
            }
            (Question::IsDead { target }, Reply::Yes(false)) => {
                self.name_target(target)?;
                self.add(NOT_DEAD, [&[after]])
            }
            (Question::Strike { ability, target }, Reply::Strike { damage, dealt }) => {
                self.name_target(target)?;
                self.add(STRIKE, [&[after], &bytes_of(ability)?, &damage.to_le_bytes(), &dealt.to_le_bytes()])
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn name_target(&mut self, target: TargetId) -> Option<()> {
        if target != self.target {
            self.add(TARGET, [&target.0.to_le_bytes()])?;
            self.target = target;
        }
        Some(())
    }

    /// Adds a tag and its fields, if there is room.
    #[inline(always)]
    fn add<const N: usize>(&mut self, tag: u8, fields: [&[u8]; N]) -> Option<()> {
        let room = self.bytes.get_mut(usize::from(self.used)..)?.first_chunk_mut::<SHORT_BYTES>()?;
        room[0] = tag;
        let mut length = 1;
        for field in fields {
            room[length..length + field.len()].copy_from_slice(field);
            length += field.len();
        }
        self.used += length as u16;
        Some(())
    }
}

/// The entries of a segment that have not been read yet.
pub(super) struct Entries<'a> {
    bytes: &'a [u8],
    target: TargetId,
}

impl<'a> Entries<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, target: FIRST_TARGET }
    }

    /// Reads an entry in either form.
    pub fn next_entry(&mut self) -> Option<Entry<'a>> {
        let [tag] = self.take()?;
        Some(match tag {
            LONG => {
                let (entry, rest) = postcard::take_from_bytes(self.bytes).ok()?;
                self.bytes = rest;
                entry
            }
            TIMERS => Entry::Part(LoggedPart::Timers),
            HITS => Entry::Part(LoggedPart::Hits),
            FINISH => Entry::Part(LoggedPart::Finish),
            PRESS => Entry::Player(PlayerInput::Press(InputId::new(self.take_index()?))),
            RELEASE => Entry::Player(PlayerInput::Release(InputId::new(self.take_index()?))),
            TARGET => {
                self.target = TargetId(u64::from_le_bytes(self.take()?));
                return self.next_entry();
            }
            NONE_IN_REACH..=STRIKE => {
                let [after] = self.take()?;
                let (question, reply) = self.take_answer(tag)?;
                Entry::Answer { after: u32::from(after), question, reply }
            }
            _ => Entry::Instant {
                delay: Time::from_flicks(i64::from(u32::from_le_bytes(self.take()?))),
                cause: Cause { is_own: tag & IS_OWN != 0, was_polling: tag & WAS_POLLING != 0 },
            },
        })
    }

    fn take_answer(&mut self, tag: u8) -> Option<(Question, Reply<'a>)> {
        let target = self.target;
        Some(match tag {
            NO_DEFENCE => (Question::Defence { target }, Reply::Defence(None)),
            NOT_DEAD => (Question::IsDead { target }, Reply::Yes(false)),
            STRIKE => {
                let question = Question::Strike { ability: self.take_ability()?, target };
                let damage = f64::from_le_bytes(self.take()?);
                (question, Reply::Strike { damage, dealt: f64::from_le_bytes(self.take()?) })
            }
            _ => {
                let question = Question::InReach { ability: self.take_ability()?, hit: Some(self.take_index()?) };
                let found = if tag == IN_REACH { vec![target] } else { Vec::new() };
                (question, Reply::Targets(Cow::Owned(found)))
            }
        })
    }

    fn take_ability(&mut self) -> Option<AbilityId> {
        Some(AbilityId::new(usize::from(u16::from_le_bytes(self.take()?))))
    }

    fn take_index(&mut self) -> Option<usize> {
        self.take().map(|[index]| usize::from(index))
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (&taken, rest) = self.bytes.split_first_chunk()?;
        self.bytes = rest;
        Some(taken)
    }

    /// Reads the JSON that follows an entry.
    pub fn json<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut values = serde_json::Deserializer::from_slice(self.bytes).into_iter();
        let value = values.next()?.ok()?;
        self.bytes = &self.bytes[values.byte_offset()..];
        Some(value)
    }
}
