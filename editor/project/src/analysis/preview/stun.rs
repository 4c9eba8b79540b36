//! The states in which a character cannot act.

use combowright_runtime::{Library, TagId, builtin};

/// The graver come later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stun {
    Hitstun,
    Blockstun,
    Staggered,
    Dead,
}

impl Stun {
    pub fn title(self) -> &'static str {
        match self {
            Self::Hitstun => "Hitstun",
            Self::Blockstun => "Blockstun",
            Self::Staggered => "Staggered",
            Self::Dead => "Dead",
        }
    }
}

/// The timed tags that stand for them, in one library.
#[derive(Clone, Copy, Debug)]
pub(super) struct StunTags([(Option<TagId>, Stun); 3]);

impl StunTags {
    pub fn of(library: &Library) -> Self {
        let stuns = [
            (builtin::HITSTUN, Stun::Hitstun),
            (builtin::BLOCKSTUN, Stun::Blockstun),
            (builtin::STAGGERED, Stun::Staggered),
        ];
        Self(stuns.map(|(tag, stun)| (library.id(tag), stun)))
    }

    pub fn stun_of(&self, tag: TagId) -> Option<Stun> {
        self.0.iter().find(|&&(known, _)| known == Some(tag)).map(|&(_, stun)| stun)
    }
}
