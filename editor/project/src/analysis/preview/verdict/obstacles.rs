//! Words for what stood in the way of a press, apart from its timing.

use combowright_runtime::assets::Recipient;
use combowright_runtime::{AbilityId, Reason, TransitionRef, builtin};

use super::{Explanation, Verdicts};
use crate::editing::graph::{TransitionKey, direction_words};
use crate::wording::{number, same_tag};
use crate::{AssetKind, Key, Place};

/// What a press was meant to do.
struct Goal {
    /// The step or the ability, as a sentence names it.
    name: String,
    /// The transition, or the entry of the ability set, that listened for the press.
    listener: Option<Place>,
    /// The ability whose gates were asked.
    ability: Option<Key>,
}

impl Verdicts<'_> {
    /// Why a server rejected a request, to follow "the server says that it".
    pub fn rejection(&self, reason: Reason) -> String {
        match reason {
            Reason::Early { by, .. } => format!("was still {} early", self.time(by)),
            Reason::Late { .. } => "came too late".into(),
            Reason::Busy { playing, .. } => format!("came while {} played", self.library.name(playing)),
            Reason::NoInput { .. } => "had no input to use".into(),
            Reason::Unavailable { .. } => "does not lead from where the character was".into(),
            Reason::Claim { claimed, measured, .. } => {
                format!("claimed a hold of {}, against {} measured", self.time(claimed), self.time(measured))
            }
            Reason::TagQuery { .. } => "failed the tag test".into(),
            Reason::Condition { .. } => "did not meet the condition".into(),
            _ => self.obstacle(reason, None, None).headline,
        }
    }

    /// Explains any reason but timing, for the transition or the ability that the press was meant for.
    pub(super) fn obstacle(
        &self,
        reason: Reason,
        transition: Option<TransitionRef>,
        ability: Option<AbilityId>,
    ) -> Explanation {
        let goal = self.goal(transition, ability);
        let character = self.character();
        match reason {
            Reason::Outranked { winner, .. } => self.outranked(winner, transition, &goal),
            Reason::ChargeBlocked { tag, .. } => {
                let headline = format!("was blocked by {}", self.library.name(tag));
                Explanation::failure(headline, "The weapon's charge cannot begin with that tag.", self.charge())
            }
            Reason::Interrupted { .. } => {
                Explanation::failure("was overtaken", "Something else took over first.", goal.listener)
            }
            Reason::Dead { .. } => {
                Explanation::failure("came while the character was dead", "", Some(character.at("respawn")))
            }
            _ => self.failed_test(reason, &goal).or_else(|| self.failed_gate(reason, &goal)).unwrap_or_else(|| {
                let detail = "No ability and no transition listened for it.";
                Explanation::failure("did nothing", detail, Some(character.at("abilities")))
            }),
        }
    }

    fn goal(&self, transition: Option<TransitionRef>, ability: Option<AbilityId>) -> Goal {
        let library = self.library;
        let ability_key = ability.map(|ability| self.ability(ability));
        let Some(transition) = transition else {
            let name = ability.map(|ability| library.name(ability));
            let listener = name.and_then(|name| self.set_entry(name));
            return Goal { name: name.unwrap_or("It").into(), listener, ability: ability_key };
        };
        let (key, transition_key) = TransitionKey::of_event(transition, library);
        let name = library.name(transition.to);
        let step = self.combo(&key).and_then(|combo| combo.steps.get(name));
        let of_step = step.map(|step| AssetKind::Ability.key(&step.ability));
        Goal { name: name.into(), listener: Some(transition_key.place(&key)), ability: ability_key.or(of_step) }
    }

    fn outranked(&self, winner: TransitionRef, loser: Option<TransitionRef>, goal: &Goal) -> Explanation {
        let priority = |transition| self.transition(transition).map_or(0, |transition| transition.priority);
        let detail = match loser.map(priority) {
            Some(own) if own < priority(winner) => {
                format!("Its priority is {}, against {own} for {}.", priority(winner), goal.name)
            }
            Some(_) => "That came first, and only a higher priority takes its place.".into(),
            None => "That was queued.".into(),
        };
        let (key, transition_key) = TransitionKey::of_event(winner, self.library);
        let place = goal.listener.clone().unwrap_or(transition_key.place(&key)).at("priority");
        Explanation::failure(format!("lost to {}", self.library.name(winner.to)), detail, Some(place))
    }

    /// Explains a test of the transition, or of the entry of the ability set.
    fn failed_test(&self, reason: Reason, goal: &Goal) -> Option<Explanation> {
        let name = &goal.name;
        let field = |field: &str| goal.listener.as_ref().map(|listener| listener.at(field));
        Some(match reason {
            Reason::Direction { needs, held, .. } => {
                let detail =
                    format!("{name} needs {}, and the stick was {}.", direction_words(needs), direction_words(held));
                Explanation::failure("had the wrong direction", detail, field("direction"))
            }
            Reason::Chord { needs, .. } => {
                let detail = format!("{name} needs {} held too.", self.library.name(needs));
                Explanation::failure("lacked its chord", detail, field("chords"))
            }
            Reason::Motion { .. } => {
                let detail = format!("The directions for {name} were not entered in time.");
                Explanation::failure("lacked its motion", detail, field("motion"))
            }
            Reason::AwaitsHold { .. } => {
                let detail = format!("{name} listens for its hold or its release.");
                Explanation::failure("did nothing by itself", detail, field("kind"))
            }
            Reason::TagQuery { of, tag, present, .. } => {
                let (who, place) = if of == Recipient::Target {
                    ("target", field("target_tags"))
                } else {
                    ("character", field("tags"))
                };
                let had = if present { "had" } else { "lacked" };
                let detail = tag.map(|tag| format!("The {who} {had} {}.", self.library.name(tag)));
                Explanation::failure(format!("failed the tag test for {name}"), detail.unwrap_or_default(), place)
            }
            Reason::Condition { .. } => {
                Explanation::failure(format!("did not meet the condition for {name}"), "", field("requires"))
            }
            _ => return None,
        })
    }

    /// Explains a gate of the ability.
    fn failed_gate(&self, reason: Reason, goal: &Goal) -> Option<Explanation> {
        let name = &goal.name;
        let ability = goal.ability.as_ref();
        Some(match reason {
            Reason::RequiredTag { tag, .. } => Explanation::failure(
                format!("lacked {}", self.library.name(tag)),
                format!("{name} requires that tag."),
                ability.map(|key| key.at("tags").at("required")),
            ),
            Reason::BlockedTag { tag, .. } => Explanation::failure(
                format!("was blocked by {}", self.library.name(tag)),
                format!("{name} cannot activate with that tag."),
                ability.map(|key| key.at("tags").at("blocked")),
            ),
            Reason::Cost { attribute, needs, has, .. } => Explanation::failure(
                format!("lacked {}", self.library.name(attribute)),
                format!("{name} costs {}, and the character had {}.", number(needs), number(has)),
                ability.map(|key| key.at("cost").at(self.library.name(attribute))),
            ),
            Reason::Cooldown { left, .. } => Explanation::failure(
                "was stopped by a cooldown",
                format!("{name} had {} to go.", self.time(left)),
                ability.map(|key| self.cooldown_field(key)),
            ),
            Reason::WindingUp { .. } => Explanation::failure(
                "expired during a wind-up",
                "Only an ability with Interrupts ticked can end one.",
                ability.map(|key| key.at("interrupts")),
            ),
            _ => return None,
        })
    }

    /// The field that sets an ability's cooldown. A declared property replaces the plain field.
    fn cooldown_field(&self, ability: &Key) -> Place {
        let properties = self.library.bundle().abilities.get(&*ability.id).map(|ability| &ability.properties);
        match properties.and_then(|properties| properties.keys().rfind(|tag| same_tag(tag, builtin::COOLDOWN))) {
            Some(declared) => ability.at("properties").at(declared).at("base"),
            None => ability.at("cooldown"),
        }
    }
}
