//! The ways to give an augment to someone: in one ability's loadout, or shared by all that have a tag.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_runtime::assets::{AbilitySetEntry, Pool};
use combowright_runtime::{AbilityView, Actor, Library, Time};
use serde_json::json;

use crate::wording::counted;
use crate::{Edit, Key, Project};

/// One way to give an augment.
pub struct Gift {
    pub title: String,
    pub remark: String,
    pub edit: Edit,
}

/// For each character, and then for each weapon that one starts with: by each owned tag, to all, and to one ability.
pub fn gifts(project: &Project, library: &Arc<Library>, augment: &str) -> Vec<Gift> {
    let mut gifts = Vec::new();
    let mut of_weapons = BTreeMap::new();
    for (key, character) in project.characters() {
        let Ok(actor) = Actor::spawn(library.clone(), &key.id, 0, Time::ZERO) else { continue };
        let abilities: Vec<_> = actor.abilities().into_iter().map(|ability| library.name(ability)).collect();
        gifts.extend(shared(project, key, &abilities, augment));
        let weapon = project.weapons().find(|(weapon, _)| character.weapon.as_deref() == Some(&*weapon.id));
        for &ability in &abilities {
            // The weapon's entry goes before the character's.
            let lists_it = |entries: &[AbilitySetEntry]| entries.iter().any(|entry| *entry.ability == *ability);
            let (holder, entries) = match weapon.filter(|(_, weapon)| lists_it(&weapon.abilities)) {
                Some((key, weapon)) => (key, &weapon.abilities),
                None => (key, &character.abilities),
            };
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
    })
}
