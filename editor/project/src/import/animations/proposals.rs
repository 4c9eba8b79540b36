//! The distinct notifies of a scan, and the role that each one's words suggest. A proposal is only ever shown.

use std::collections::BTreeMap;

use heck::ToSnakeCase;

use super::roles::{Mapping, Role};
use crate::engines::{Notify, Scan};

#[rustfmt::skip]
mod words {
    pub const COSMETIC: &[&str] = &[
        "sound", "sounds", "audio", "sfx", "voice", "vfx", "fx", "particle", "particles", "niagara", "trail", "trails",
        "footstep", "footsteps", "foot", "camera", "shake", "rumble", "decal", "cloth", "sprite",
    ];
    /// These stand beside words for an attack in notifies that are about something else.
    pub const OTHER_SUBJECT: &[&str] = &[
        "react", "reaction", "hurt", "hurtbox", "animation", "movement", "move", "motion", "warp", "warping",
        "rotation", "rotate", "flip", "phase", "equip", "unequip", "reload", "hitstop", "lag", "pause", "freeze",
    ];
    pub const INVULNERABLE: &[&str] =
        &["invulnerable", "invulnerability", "invuln", "invincible", "invincibility", "iframe", "iframes", "immune"];
    pub const ARMORED: &[&str] = &["armor", "armour", "superarmor", "hyperarmor"];
    pub const PARRY: &[&str] = &["parry", "deflect"];
    pub const COUNTER: &[&str] = &["counter"];
    pub const HIT: &[&str] = &[
        "hit", "hits", "hitbox", "hitboxes", "damage", "trace", "tracing", "collision", "collider", "sweep",
        "detection", "projectile",
    ];
    pub const WINDOW: &[&str] = &[
        "combo", "cancel", "chain", "continue", "buffer", "input", "next", "branch", "switch", "save", "followup",
        "combat",
    ];
    /// These mean a hit only where no word means the window.
    pub const ATTACK: &[&str] = &[
        "attack", "attacks", "atk", "melee", "weapon", "sword", "blade", "strike", "slash", "swing", "punch", "kick",
        "impact", "stab", "thrust",
    ];
    pub const ATTACK_CLIP: &[&str] = &[
        "attack", "attacks", "atk", "melee", "combo", "strike", "slash", "swing", "punch", "kick", "stab", "thrust", "jab",
    ];
    pub const START: &[&str] =
        &["start", "begin", "open", "enable", "activate", "allow", "true", "continue", "save", "ready"];
    pub const END: &[&str] = &[
        "end", "ended", "stop", "close", "disable", "deactivate", "off", "false", "reset", "finish", "finished",
    ];
}

/// The words of a name, in lower case and without numbers.
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let snake = name.replace(char::is_numeric, " ").to_snake_case().replace("i_frame", "iframe");
        Self(snake.replace("hit_stop", "hitstop").split('_').map(String::from).collect())
    }

    pub fn has(&self, any_of: &[&str]) -> bool {
        self.0.iter().any(|word| any_of.contains(&word.as_str()))
    }

    /// Whether a clip of this name is likely to be an attack.
    pub fn name_an_attack(&self) -> bool {
        self.has(words::ATTACK_CLIP)
    }

    /// The role for a state of this name.
    fn subject(&self) -> Option<Role> {
        let tag = |tag: &str| Role::Tag(tag.into());
        let subjects = [
            (words::COSMETIC, Role::Ignore),
            (words::INVULNERABLE, tag("State.Invulnerable")),
            (words::ARMORED, tag("State.Armored")),
            (words::PARRY, tag("State.Parrying")),
            (words::COUNTER, tag("State.Counter")),
            (words::OTHER_SUBJECT, Role::Ignore),
            (words::HIT, Role::Hit),
            (words::WINDOW, Role::Window),
            (words::ATTACK, Role::Hit),
        ];
        subjects.into_iter().find(|(words, _)| self.has(words)).map(|(_, role)| role)
    }
}

/// None if no word says anything.
fn propose(name: &str, detail: &str, is_state: bool) -> Option<Role> {
    let (name, detail) = (Words::of(name), Words::of(detail));
    // A detail such as the next attack's name does not outweigh a name that is clear.
    let subject = name.subject().or_else(|| detail.subject())?;
    // "On" starts a hit in `HitboxOn`, and not in `OnHit`.
    let is_on = name.0.iter().skip(1).chain(&detail.0).any(|word| word == "on");
    let ends = name.has(words::END) || detail.has(words::END);
    let starts = name.has(words::START) || detail.has(words::START) || is_on;
    Some(match subject {
        subject if is_state => subject,
        Role::Hit if ends => Role::HitEnd,
        Role::Hit if starts => Role::HitStart,
        Role::Window if ends => Role::WindowClose,
        Role::Window => Role::WindowOpen,
        subject => subject,
    })
}

/// All the notifies of a scan that have one name and one detail.
#[derive(Clone, Debug)]
pub struct NotifyKind {
    /// `NAME`, or `NAME:DETAIL`.
    pub label: String,
    /// The longest of them.
    pub example: Notify,
    pub count: usize,
    pub proposal: Role,
}

/// By name, and then by detail.
pub fn notify_kinds(scan: &Scan) -> Vec<NotifyKind> {
    let mut kinds = BTreeMap::new();
    for notify in scan.animations.iter().flat_map(|animation| &animation.notifies) {
        let (example, count) = kinds.entry((&notify.name, &notify.detail)).or_insert((notify, 0));
        *count += 1;
        if notify.duration > example.duration {
            *example = notify;
        }
    }
    let kind = |(example, count): (&Notify, usize)| NotifyKind {
        label: example.label(),
        example: example.clone(),
        count,
        proposal: propose(&example.name, &example.detail, example.is_state()).unwrap_or(Role::Ignore),
    };
    kinds.into_values().map(kind).collect()
}

/// The proposals for the notifies that have no role. Where a name says it all, its details are not listed apart.
pub(super) fn proposals(kinds: &[NotifyKind], saved: &Mapping) -> Mapping {
    let mut proposals = Mapping::default();
    for namesakes in kinds.chunk_by(|one, other| one.example.name == other.example.name) {
        let says_it_all = namesakes.iter().all(|NotifyKind { example, proposal, .. }| {
            *proposal == namesakes[0].proposal
                && propose(&example.name, "", example.is_state()).as_ref() == Some(proposal)
        });
        for kind in namesakes.iter().filter(|kind| saved.role_of(&kind.example).is_none()) {
            let key = if says_it_all { &kind.example.name } else { &kind.label };
            proposals.0.insert(key.clone(), kind.proposal.clone());
        }
    }
    proposals
}

#[cfg(test)]
mod tests {
    use super::propose;

    #[test]
    fn a_role_is_proposed_from_the_words_of_a_name_or_else_of_its_detail() {
        let (state, instant) = (true, false);
        let cases = [
            ("WeaponTrace_ANS_C", "", state, Some("hit")),
            ("Attacks/ComboHit2/Shape", "", state, Some("hit")),
            ("OnHit", "", instant, Some("hit")),
            ("HitboxOn", "", instant, Some("hit-start")),
            ("set_hitbox", "false", instant, Some("hit-end")),
            ("ANS_ComboWindow", "Attack2", state, Some("window")),
            ("SaveAttack", "", instant, Some("window-open")),
            ("ResetCombo", "", instant, Some("window-close")),
            ("SendEvent", "Event.Combo.Close", instant, Some("window-close")),
            ("StartIFrames", "", instant, Some("tag:State.Invulnerable")),
            ("PlaySound", "SwordHit", instant, Some("ignore")),
            ("attack_animation_finished", "", instant, Some("ignore")),
            ("HitStop", "", instant, Some("ignore")),
            ("PlayMontageNotify", "", instant, None),
        ];
        for (name, detail, is_state, expected) in cases {
            assert_eq!(propose(name, detail, is_state).map(|role| role.to_string()).as_deref(), expected, "{name}");
        }
    }
}
