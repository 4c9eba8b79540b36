//! What a new augment can start as. Each works at once, and brings the tags, attributes and effects that it needs.

use combowright_runtime::assets::Pool;
use combowright_runtime::builtin;
use serde_json::{Value, json};

use super::hit_event;
use crate::schema::NameKind;
use crate::wording::{leaf, same_tag};
use crate::{AssetKind, Edit, Key, Project};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Starter {
    #[default]
    MoreDamage,
    OnHit,
    OnCritical,
    OnKill,
    EveryNthHit,
    Chain,
    DamageOverTime,
    AgainstStatus,
    Empty,
}

impl Starter {
    pub const ALL: [Self; 9] = [
        Self::MoreDamage,
        Self::OnHit,
        Self::OnCritical,
        Self::OnKill,
        Self::EveryNthHit,
        Self::Chain,
        Self::DamageOverTime,
        Self::AgainstStatus,
        Self::Empty,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::MoreDamage => "More damage",
            Self::OnHit => "On hit",
            Self::OnCritical => "On crit",
            Self::OnKill => "On kill",
            Self::EveryNthHit => "Every Nth hit",
            Self::Chain => "Chain",
            Self::DamageOverTime => "Damage over time",
            Self::AgainstStatus => "Bonus against a status",
            Self::Empty => "Empty",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::MoreDamage => "The ability's hits deal 20% more.",
            Self::OnHit => "Half of the hits deal extra damage.",
            Self::OnCritical => "A critical hit deals extra damage.",
            Self::OnKill => "A kill gives a resource back.",
            Self::EveryNthHit => "Every third hit deals extra damage.",
            Self::Chain => "A hit also strikes the nearest targets.",
            Self::DamageOverTime => "A hit makes its target bleed.",
            Self::AgainstStatus => "Hits on a burning target deal 50% more.",
            Self::Empty => "It does nothing yet.",
        }
    }

    /// Whether making it switches the project's combat events on.
    pub fn turns_on_combat_events(self, project: &Project) -> bool {
        matches!(self, Self::OnCritical | Self::OnKill) && !project.settings().combat_events
    }

    /// The edit that makes the augment, and adds whatever it names and the project lacks.
    pub fn create(self, project: &Project, key: &Key) -> Edit {
        let mut draft = Draft { project, edits: Vec::new() };
        let mut augment = draft.augment(self, key);
        augment["category"] = json!(draft.category());
        if self.turns_on_combat_events(project) {
            draft.edits.push(Edit::set(Key::settings().at("combat_events"), true));
        }
        draft.edits.push(Edit::Create(key.clone(), augment));
        Edit::Many(draft.edits)
    }
}

/// The edits that a new augment needs made first.
struct Draft<'a> {
    project: &'a Project,
    edits: Vec<Edit>,
}

impl Draft<'_> {
    fn augment(&mut self, starter: Starter, key: &Key) -> Value {
        let hit = hit_event(self.project);
        let growing = |value: f64, per_level: f64| json!({ "value": value, "per_level": per_level });
        let damage = |value: f64| json!({ "kind": "deal_damage", "damage": growing(value, value / 5.0) });
        let more = |share: f64| {
            let magnitude = growing(share, 0.1);
            json!({ "kind": "property", "target": builtin::DAMAGE_SCALE, "op": "multiplicative", "magnitude": magnitude })
        };
        let reacting = |on: &str, actions: Value| json!({ "events": [{ "on": on, "actions": actions }] });
        match starter {
            Starter::MoreDamage => json!({ "mutations": [more(0.2)] }),
            Starter::OnHit => {
                let chance = json!({ "kind": "chance", "chance": 0.5 });
                json!({ "events": [{ "on": hit, "gates": [chance], "actions": [damage(10.0)] }] })
            }
            Starter::OnCritical => reacting(builtin::ON_CRITICAL, json!([damage(15.0)])),
            Starter::OnKill => {
                let refund =
                    json!({ "kind": "change_attribute", "attribute": self.resource(), "amount": growing(20.0, 5.0) });
                reacting(builtin::ON_KILL, json!([refund]))
            }
            Starter::EveryNthHit => json!({ "listeners": [{ "on": hit, "threshold": 3, "actions": [damage(15.0)] }] }),
            Starter::Chain => {
                reacting(hit, json!([{ "kind": "find_targets", "max_targets": 3, "radius": 6 }, damage(5.0)]))
            }
            Starter::DamageOverTime => {
                let magnitude = growing(1.0, 0.25);
                let apply = json!({ "kind": "apply_effect", "on": "target", "effect": self.bleed(key), "magnitude": magnitude });
                reacting(hit, json!([apply]))
            }
            Starter::AgainstStatus => {
                let mut mutation = more(0.5);
                mutation["target_tags"] = json!({ "all": [self.tag("State.Burning")] });
                json!({ "mutations": [mutation] })
            }
            Starter::Empty => json!({}),
        }
    }

    /// The project's tag that ends as this one does, or else this one, declared.
    fn tag(&mut self, wanted: &str) -> String {
        if let Some(known) = self.project.declared_tags().find(|tag| same_tag(leaf(tag), leaf(wanted))) {
            return known.into();
        }
        self.edits.extend(self.project.declaration(NameKind::Tag, wanted));
        wanted.into()
    }

    fn attribute(&mut self, name: &str) -> String {
        if self.project.settings().attributes.iter().all(|known| **known != *name) {
            self.edits.extend(self.project.declaration(NameKind::Attribute, name));
        }
        name.into()
    }

    /// The category of one of the project's slots, so that the augment fits somewhere. A fixed slot's is preferred.
    fn category(&mut self) -> String {
        let slots = self.project.abilities().flat_map(|(_, ability)| &ability.slots);
        match slots.filter(|slot| !slot.category.is_empty()).min_by_key(|slot| slot.pool != Pool::Fixed) {
            Some(slot) => slot.category.to_string(),
            None => self.tag("Augment.Category.General"),
        }
    }

    /// The attribute that the project's abilities cost.
    fn resource(&mut self) -> String {
        let cost = self.project.abilities().find_map(|(_, ability)| ability.cost.keys().next());
        self.attribute(cost.map_or("Stamina", |attribute| attribute))
    }

    /// A new effect that takes Health each second, and stacks.
    fn bleed(&mut self, augment: &Key) -> String {
        let is_free = self.project.check_new_id(&AssetKind::Effect.key("bleed"), None).is_ok();
        let id = if is_free { "bleed".into() } else { self.project.free_id(AssetKind::Effect, &augment.id) };
        let tick = json!({ "attribute": self.attribute(builtin::HEALTH), "amount": -2, "from_caller": true });
        let tags = [self.tag("State.Bleeding")];
        let effect = json!({ "name": "Bleed", "duration": 4, "stacking": "stack", "max_stacks": 5, "tags": tags, "ticks": [tick] });
        self.edits.push(Edit::Create(AssetKind::Effect.key(&id), effect));
        id
    }
}
