//! What each part of an augment did with what reached it.

use super::Reason;
use super::fields::trace_enum;
use crate::TagId;

trace_enum! {
    /// What one part of an augment did. `group`, `listener`, `gate`, `action` and `mutation` are places in the authored
    /// lists, and `on` is the event that was heard.
    AugmentVerdict {
        /// An event group passed all of its gates. Its actions follow.
        GroupRan = "group_ran" { group: usize, on: TagId },
        /// A gate stopped an event group. The gates before it had passed.
        GroupStopped = "group_stopped" { group: usize, on: TagId, gate: usize, reason: Reason },
        /// A listener's `total` rose. If that has reached the `threshold`, its actions follow.
        ListenerCounted = "listener_counted" { listener: usize, on: TagId, total: f64, threshold: f64 },
        /// A group's action ran on so many `targets`. `amount` is the damage that it dealt, or else its main number.
        GroupActed = "group_acted" { group: usize, action: usize, targets: usize, amount: f64 },
        /// The same for a listener's action.
        ListenerActed = "listener_acted" { listener: usize, action: usize, targets: usize, amount: f64 },
        /// A conditional mutation counted for a hit.
        MutationCounted = "mutation_counted" { mutation: usize },
        /// A conditional mutation did not count for a hit.
        MutationSkipped = "mutation_skipped" { mutation: usize, reason: Reason },
    }
}
