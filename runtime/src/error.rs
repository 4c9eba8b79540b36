//! Why a character refuses a call.

use crate::{TagName, Time};

/// Why a character refuses a call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The stamp lies before the time that the character has been advanced to.
    #[error("an input stamped {} s comes too late: time has reached {} s", .stamp.seconds(), .reached.seconds())]
    #[non_exhaustive]
    InThePast {
        /// The input's stamp.
        stamp: Time,
        /// The earliest stamp that is accepted.
        reached: Time,
    },
    /// The library has nothing of that name.
    #[error("there is no {kind} named \"{name}\"")]
    #[non_exhaustive]
    Unknown {
        /// What was looked for, such as `ability`.
        kind: &'static str,
        /// Its name.
        name: String,
    },
    /// The tag is one that only the runtime may set.
    #[error("\"{0}\" is under Combo.Phase, which only the runtime may set")]
    ReservedTag(TagName),
    /// The tag is not an augment event.
    #[error("\"{0}\" is not under Augment.Event")]
    NotAnEvent(TagName),
    /// Someone in a fight has no name, or the name of another.
    #[error("everyone in a fight needs a name of their own, and \"{0}\" is empty or taken")]
    NameTaken(String),
    /// A fight has too many characters.
    #[error("a fight can have at most {} others", crate::Fight::MAX_OTHERS)]
    Crowded,
    /// A number is infinite or not a number.
    #[error("a number is not finite")]
    NotFinite,
    /// A save or a message comes from another bundle, or another version of the runtime.
    #[error("it comes from another bundle, or another version of the runtime")]
    OtherBundle,
    /// A save or a message is damaged.
    #[error("its bytes are damaged")]
    Damaged,
    /// A message is repeated, or one before it is missing.
    #[error("the message is repeated or out of order")]
    OutOfOrder,
    /// A message is meant for another role.
    #[error("the message is meant for another role")]
    Misdirected,
    /// A client has sent more than any player could.
    #[error("the client has sent more than any player could")]
    Flood,
    /// A snapshot comes from a time that the client has not reached.
    #[error("the server's clock for the character is ahead of the client's, and must run behind it")]
    ServerAhead,
}
