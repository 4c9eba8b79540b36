//! Which of an opponent's attacks punish a move, found by letting the two fight.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::assets::{AbilitySetEntry, Activation, Behaviour, Bundle, Character, Control, Recording};
use combowright_runtime::{AbilityName, Cast, EventKind, Input, Library, Time, builtin};
use serde_json::json;

use super::advantage::{PLENTY, STAND_IN};
use crate::analysis::Opponent;
use crate::analysis::preview::LIMIT;
use crate::analysis::preview::hits::{HitLog, HitOutcome};
use crate::analysis::preview::strokes::cue;
use crate::wording::is_under;

/// The move begins after this long, once the opponent has its guard up.
const LEAD_IN: Time = Time::from_millis(500);

/// One attack that lands before a move is over.
#[derive(Clone, Debug, PartialEq)]
pub struct Punish {
    pub ability: AbilityName,
    /// How much of the move is left as it lands.
    pub margin: Time,
}

/// How an opponent can answer one move. Each list has the quickest attack first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Punishes {
    /// Whether the move touches the opponent at all.
    pub reaches: bool,
    pub on_hit: Vec<Punish>,
    /// There is none if the project has no block.
    pub on_block: Option<Vec<Punish>>,
}

/// An opponent, and a stand-in who has every move of the project.
pub struct Sparring {
    library: Arc<Library>,
    opponent: Opponent,
    attacks: Vec<AbilityName>,
}

impl Sparring {
    /// The stand-in has the body of `character`. There is no sparring if the opponent is not in the library.
    pub fn new(library: &Library, character: Option<&str>, opponent: &Opponent) -> Option<Self> {
        let mut bundle = library.bundle().clone();
        let attacks = attacks_of(&bundle, bundle.characters.get(&opponent.character)?);
        let mut stand_in = Character::default();
        if let Some(character) = character.and_then(|name| bundle.characters.get(name)) {
            stand_in.radius = character.radius;
        }
        for (name, ability) in &bundle.abilities {
            if matches!(ability.activation, Activation::OnInput | Activation::WhileHeld) {
                let mut entry = AbilitySetEntry::default();
                entry.ability = name.clone();
                stand_in.abilities.push(entry);
                stand_in.attributes.extend(ability.cost.keys().map(|attribute| (attribute.clone(), PLENTY)));
            }
        }
        bundle.characters.insert(STAND_IN.into(), Arc::new(stand_in));
        let mut library = library.clone();
        library.update(bundle);
        Some(Self { library: Arc::new(library), opponent: opponent.clone(), attacks })
    }

    /// How the opponent can answer an ability. One with no hit provokes no answer.
    pub fn punishes(&self, ability: &str) -> Option<Punishes> {
        let bundle = self.library.bundle();
        bundle.abilities.get(ability).filter(|ability| !ability.hits.is_empty())?;
        let opening = self.fight(ability, Behaviour::default())?.0;
        let reaches = opening.reports.iter().any(|hit| !matches!(hit.outcome, HitOutcome::Missed(_)));
        let all = |blocks: bool| {
            let attacks = self.attacks.iter().filter(|_| reaches);
            let mut punishes: Vec<_> = attacks.filter_map(|attack| self.punish(ability, attack, blocks)).collect();
            punishes.sort_by_key(|punish| std::cmp::Reverse(punish.margin));
            punishes
        };
        let has_block = bundle.settings.defences.iter().any(|defence| defence.block);
        Some(Punishes { reaches, on_hit: all(false), on_block: has_block.then(|| all(true)) })
    }

    fn punish(&self, ability: &str, attack: &AbilityName, blocks: bool) -> Option<Punish> {
        let behaviour =
            serde_json::from_value(json!({ "kind": "hit_back", "ability": attack, "blocks": blocks })).ok()?;
        let (log, first_ended) = self.fight(ability, behaviour)?;
        let answer = log.reports.iter().find(|hit| hit.attacker != Cast::PLAYER && hit.outcome.has_landed())?;
        let is_the_attack = self.library.name(answer.ability) == attack.as_str();
        let punished = answer
            .target_move
            .filter(|playing| is_the_attack && answer.t < playing.until && answer.t <= first_ended)?;
        Some(Punish { ability: attack.clone(), margin: punished.until - answer.t })
    }

    /// Plays a move against the opponent. Returns the hits, and when the move ended or was cancelled.
    fn fight(&self, ability: &str, behaviour: Behaviour) -> Option<(HitLog, Time)> {
        let asset = self.library.bundle().abilities.get(ability)?;
        let mut recording = Recording::default();
        recording.character = STAND_IN.into();
        let required = asset.tags.required.iter().filter(|tag| !is_under(tag, builtin::PHASE));
        recording.inputs = required.map(|tag| cue(Time::ZERO, Input::AddTag(tag.clone()))).collect();
        recording.inputs.push(cue(LEAD_IN, Input::Activate(ability.into())));
        recording.others.push(self.opponent.facing(&self.library, STAND_IN, behaviour));
        let mut ended = Time::NEVER;
        let log = HitLog::of(&self.library, &recording, LIMIT, |events| {
            let mut own = events.iter().filter(|event| event.is_players());
            if let Some(event) = own.find(|event| matches!(event.kind, EventKind::AbilityEnded { .. })) {
                ended = ended.min(event.t);
            }
        })?;
        Some((log, ended))
    }
}

/// The abilities with a hit that a character could start from idle: those of its set, and its combos' first steps.
pub fn attacks_of(bundle: &Bundle, character: &Character) -> Vec<AbilityName> {
    let of_weapon = character.weapon.iter().filter_map(|weapon| bundle.weapons.get(weapon));
    let entries = of_weapon.flat_map(|weapon| &weapon.abilities).chain(&character.abilities);
    let mut names: BTreeSet<_> = entries.map(|entry| &entry.ability).collect();
    if character.control == Control::Driven {
        let openers = names.iter().filter_map(|&name| bundle.abilities.get(name));
        let combos = openers.flat_map(|opener| &opener.combo.defaults).filter_map(|combo| bundle.combos.get(combo));
        let first_steps: Vec<_> = combos.filter_map(|combo| combo.steps.get(&combo.entry.first()?.to)).collect();
        names.extend(first_steps.into_iter().map(|step| &step.ability));
    }
    let is_attack = |name: &&AbilityName| {
        let ability = bundle.abilities.get(*name);
        ability.is_some_and(|it| {
            !it.hits.is_empty() && matches!(it.activation, Activation::OnInput | Activation::WhileHeld)
        })
    };
    names.into_iter().filter(is_attack).cloned().collect()
}
