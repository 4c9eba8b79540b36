//! The words with which events say why.

use super::TransitionRef;
use super::fields::{trace_enum, word_enum};
use crate::assets::{Direction, Recipient};
use crate::{AbilityId, AttributeId, InputId, TagId, Time};

word_enum! {
    /// Where a step or an ability is in its own timeline.
    Phase {
        /// Before the blow.
        Startup = "startup",
        /// The blow.
        Active = "active",
        /// After it.
        Recovery = "recovery",
    }
}

word_enum! {
    /// Why a combo ended short of an end node.
    ResetReason {
        /// Its step was over.
        WindowClosed = "window_closed",
        /// An activation from the ability set or a wind-up took over.
        Interrupted = "interrupted",
        /// A starting transition began another combo.
        Branched = "branched",
        /// 64 transitions fired in one instant.
        Runaway = "runaway",
        /// A tag, the game or death cancelled its ability.
        Cancelled = "cancelled",
        /// Movement cancelled its ability, and there was no transition to keep.
        Moved = "moved",
        /// Its place was kept, and the time for that ran out.
        GraceEnded = "grace_ended",
        /// The server's character was not in it.
        RolledBack = "rolled_back",
    }
}

word_enum! {
    /// Why a hit did not touch a body.
    #[derive(schemars::JsonSchema)]
    MissReason {
        /// The body was too far away.
        OutOfReach = "out_of_reach",
        /// It was near enough, but to one side.
        OutsideArc = "outside_arc",
    }
}

word_enum! {
    /// Why an augment came off an ability.
    RemovalReason {
        /// Its lifetime ended.
        Expired = "expired",
        /// The game, or a change of weapon, took it off.
        Unequipped = "unequipped",
        /// It went on with the combo, to the next ability.
        Moved = "moved",
        /// It should have gone on with the combo, but found no slot.
        Lost = "lost",
        /// The server's character did not have it.
        RolledBack = "rolled_back",
    }
}

word_enum! {
    /// Which of the five levels set a press's lifetime.
    BufferSource {
        /// The current step.
        Step = "step",
        /// The running combo.
        Combo = "combo",
        /// The ability that opened the combo, or with no combo the playing one.
        Ability = "ability",
        /// The character.
        Character = "character",
        /// The project.
        Project = "project",
    }
}

trace_enum! {
    /// What a press was used for.
    PressUse {
        /// An activation from the ability set.
        Ability = "ability" { ability: AbilityId },
        /// A transition, matched `into_window` after its window opened. A wind-up's window has no length.
        Transition = "transition" { transition: TransitionRef, into_window: Time, window: Option<Time> },
        /// Completing another press's chord.
        Chord = "chord" {},
        /// A weapon's wind-up.
        WindUp = "wind_up" {},
        /// The game handles the input itself.
        Native = "native" {},
    }
}

trace_enum! {
    /// What stood in the way of a press, a request, a queued transition or an augment.
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    Reason {
        /// Nothing listened for it.
        Unused = "unused" {},
        /// Only its release, or holding it, is listened for.
        AwaitsHold = "awaits_hold" {},
        /// Another ability was playing, and would have ended `by` this much after the buffer ran out.
        Busy = "busy" { playing: AbilityId, by: Option<Time> },
        /// A wind-up was being held.
        WindingUp = "winding_up" {},
        /// The buffer ran out `by` this much before the window opened.
        Early = "early" { by: Time },
        /// It came `by` this much after the window closed.
        Late = "late" { by: Time },
        /// Another transition had the same or a higher priority, and came first.
        Outranked = "outranked" { winner: TransitionRef },
        /// The stick was not in the direction needed.
        Direction = "direction" { needs: Direction, held: Direction },
        /// An input of the chord was not down.
        Chord = "chord" { needs: InputId },
        /// The sequence of directions had not been entered in time.
        Motion = "motion" {},
        /// A tag query failed, because `tag` was or was not `present`.
        TagQuery = "tag_query" { of: Recipient, tag: Option<TagId>, present: bool },
        /// The transition's required condition did not hold.
        Condition = "condition" {},
        /// The character lacked a tag that the ability requires.
        RequiredTag = "required_tag" { tag: TagId },
        /// The character had a tag that blocks the ability.
        BlockedTag = "blocked_tag" { tag: TagId },
        /// The character had a tag that blocks the weapon's charge.
        ChargeBlocked = "charge_blocked" { tag: TagId },
        /// The character could not pay.
        Cost = "cost" { attribute: AttributeId, needs: f64, has: f64 },
        /// The cooldown of the ability, or of an augment's gate, had this long `left`.
        Cooldown = "cooldown" { left: Time },
        /// Something else took over before its time came.
        Interrupted = "interrupted" {},
        /// The character was dead.
        Dead = "dead" {},
        /// Only a character that the game controls can be driven.
        PlayerControlled = "player_controlled" {},
        /// The character has no such ability, no grant of that combo, or no such transition from where it is.
        Unavailable = "unavailable" {},
        /// The server had not been sent the input that a request needs.
        NoInput = "no_input" {},
        /// A client `claimed` a hold that was too much longer than the server `measured`.
        Claim = "claim" { claimed: Time, measured: Time },
        /// An augment's `chance` passes on a lower roll than it `rolled`.
        Chance = "chance" { chance: f64, rolled: f64 },
        /// The `value` of the `attribute`, or else of the event's magnitude, was on the wrong side of a `threshold`.
        Threshold = "threshold" { attribute: Option<AttributeId>, value: f64, threshold: f64 },
    }
}
