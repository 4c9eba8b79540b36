//! The ways to give an augment to someone: in one ability's loadout, shared by all that have a tag, or as a grant.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_runtime::assets::{AbilitySetEntry, Character, Pool};
use combowright_runtime::{AbilityView, Library};
use serde_json::json;

use crate::editing::graph::{Graph, TransitionKey};
use crate::editing::moveset::abilities_of;
use crate::wording::counted;
use crate::{Edit, Key, Project, Refusal};

/// One way to give an augment.
pub struct Gift {
    pub title: String,
    pub remark: String,
    pub edit: Edit,
    /// Whether the edit also gives an ability a slot for it.
    pub adds_slot: bool,
}

/// The ways to put an augment in an ability's loadout: one for each character or weapon that brings the ability.
pub fn loadout_gifts(
    project: &Project,
    library: &Arc<Library>,
    ability: &str,
    augment: &str,
) -> Result<Vec<Gift>, Refusal> {
    let mut holders = BTreeMap::new();
    for (key, character) in project.characters() {
        if abilities_of(library, &key.id).contains(&ability) {
            let (holder, entries) = loadout_holder(project, key, character, ability);
            holders.insert(holder, entries);
        }
    }
    if holders.is_empty() {
        return Err(Refusal(format!("No character has {ability} yet, and a loadout is a character's.")));
    }
    let gift = |(holder, entries)| in_loadout(project, library, holder, entries, ability, augment);
    let gifts: Vec<_> = holders.into_iter().filter_map(gift).collect();
    if gifts.is_empty() {
        needs_category(project, augment)?;
        return Err(Refusal(format!("{ability} has {augment} already, or an augment that excludes it.")));
    }
    Ok(gifts)
}

/// Makes a transition grant an augment, with a temp slot for it if its ability has none free.
pub fn grant_gift(
    graph: Graph<'_>,
    library: &Library,
    transition_key: &TransitionKey,
    augment: &str,
) -> Result<Gift, Refusal> {
    let no_ability = || Refusal("That transition leads to no ability that could be granted an augment.".into());
    let transition = transition_key.transition(graph.combo).ok_or_else(no_ability)?;
    let ability = &graph.combo.steps.get(&transition.to).ok_or_else(no_ability)?.ability;
    let mut view = AbilityView::new(library, ability, 1).map_err(|_| no_ability())?;
    let unconditional = transition.grants.iter().filter(|grant| grant.condition.is_none());
    for granted in unconditional.flat_map(|grant| &grant.augments) {
        if *granted.augment == *augment {
            return Err(Refusal(format!("That transition grants {augment} already.")));
        }
        // One that does not fit or exist takes no slot, and has its own problem.
        _ = view.equip(&granted.augment, Pool::Temp);
    }
    if let Some(other) = view.conflict_with(augment) {
        return Err(Refusal(format!("That transition grants {}, which excludes {augment}.", library.name(other))));
    }
    needs_category(graph.project, augment)?;
    let adds_slot = view.equip(augment, Pool::Temp) != Ok(true);
    let slot = graph.project.add_slot(ability, augment, Pool::Temp).filter(|_| adds_slot);
    let grants = transition_key.place(graph.key).at("grants");
    let granted = json!({ "augment": augment });
    let grant = match transition.grants.iter().position(|grant| grant.condition.is_none()) {
        Some(index) => Edit::Push(grants.at(index).at("augments"), granted),
        None => Edit::Push(grants, json!({ "augments": [granted] })),
    };
    Ok(Gift {
        title: ability.to_string(),
        remark: "grant".into(),
        edit: slot.into_iter().chain([grant]).collect(),
        adds_slot,
    })
}

fn needs_category(project: &Project, augment: &str) -> Result<(), Refusal> {
    match project.augment(augment) {
        Some(asset) if !asset.category.is_empty() => Ok(()),
        _ => Err(Refusal(format!("{augment} has no category, so it fits no slot."))),
    }
}

/// The ability set that holds an ability's loadout. The weapon's entry goes before the character's.
fn loadout_holder<'a>(
    project: &'a Project,
    key: &'a Key,
    character: &'a Character,
    ability: &str,
) -> (&'a Key, &'a [AbilitySetEntry]) {
    let weapon = project.weapons().find(|(weapon, _)| character.weapon.as_deref() == Some(&*weapon.id));
    match weapon.filter(|(_, weapon)| weapon.abilities.iter().any(|entry| *entry.ability == *ability)) {
        Some((key, weapon)) => (key, &weapon.abilities),
        None => (key, &character.abilities),
    }
}

/// For each character, and then for each weapon that one starts with: by each owned tag, to all, and to one ability.
pub fn gifts(project: &Project, library: &Arc<Library>, augment: &str) -> Vec<Gift> {
    let mut gifts = Vec::new();
    let mut of_weapons = BTreeMap::new();
    for (key, character) in project.characters() {
        let abilities = abilities_of(library, &key.id);
        gifts.extend(shared(project, key, &abilities, augment));
        let weapon = project.weapons().find(|(weapon, _)| character.weapon.as_deref() == Some(&*weapon.id));
        for &ability in &abilities {
            let (holder, entries) = loadout_holder(project, key, character, ability);
            gifts.extend(in_loadout(project, library, holder, entries, ability, augment));
        }
        if let Some((key, _)) = weapon {
            of_weapons.entry(key).or_insert_with(|| shared(project, key, &abilities, augment));
        }
    }
    gifts.extend(of_weapons.into_values().flatten());
    gifts
}

fn shared(project: &Project, holder: &Key, abilities: &[&str], augment: &str) -> Vec<Gift> {
    let mut owners = BTreeMap::<&str, Vec<&str>>::new();
    for &name in abilities {
        for tag in project.ability(name).into_iter().flat_map(|ability| &ability.tags.owned) {
            let parents = tag.match_indices('.').map(|(dot, _)| &tag[..dot]);
            for tag in parents.chain([tag.as_str()]) {
                owners.entry(tag).or_default().push(name);
            }
        }
    }
    let gift = |what: String, count: usize, on| Gift {
        title: format!("{}: {what}", holder.id),
        remark: counted(count, "ability"),
        edit: Edit::Push(holder.at("augments"), json!({ "augment": augment, "on": on })),
        adds_slot: false,
    };
    let by_tag = owners.into_iter().map(|(tag, mut owners)| {
        owners.dedup();
        gift(format!("all with {tag}"), owners.len(), json!({ "all": [tag] }))
    });
    by_tag.chain([gift("every ability".into(), abilities.len(), json!({}))]).collect()
}

fn in_loadout(
    project: &Project,
    library: &Library,
    holder: &Key,
    entries: &[AbilitySetEntry],
    ability: &str,
    augment: &str,
) -> Option<Gift> {
    let mut view = AbilityView::new(library, ability, 1).ok()?;
    let add = match entries.iter().position(|entry| *entry.ability == *ability) {
        Some(index) => {
            for equipped in &entries[index].augments {
                if **equipped == *augment {
                    return None;
                }
                // One that does not fit or exist takes no slot, and has its own problem.
                _ = view.equip(equipped, Pool::Fixed);
            }
            Edit::Push(holder.at("abilities").at(index).at("augments"), json!(augment))
        }
        None => Edit::Push(holder.at("abilities"), json!({ "ability": ability, "augments": [augment] })),
    };
    if view.conflict_with(augment).is_some() {
        return None;
    }
    let has_slot = view.equip(augment, Pool::Fixed).ok()?;
    let slot = if has_slot { None } else { Some(project.add_slot(ability, augment, Pool::Fixed)?) };
    Some(Gift {
        title: format!("{}: {ability}", holder.id),
        remark: if has_slot { "loadout" } else { "loadout, new slot" }.into(),
        edit: slot.into_iter().chain([add]).collect(),
        adds_slot: !has_slot,
    })
}
