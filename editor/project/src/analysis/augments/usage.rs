//! Where each augment is equipped or granted, and who writes and reads each property and event.

use std::collections::BTreeMap;

use combowright_runtime::assets::Augment;
use combowright_runtime::builtin;

use crate::document::scan::Mention;
use crate::schema::NameKind;
use crate::wording::{is_under, same_tag};
use crate::{AssetKind, Key, Place, Project};

/// What a place does with an augment, a property or an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Equips,
    Shares,
    Grants,
    Unequips,
    Requires,
    Excludes,
    Declares,
    Writes,
    Reads,
    Broadcasts,
    Listens,
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Self::Equips => "Equipped by",
            Self::Shares => "Shared by",
            Self::Grants => "Granted by",
            Self::Unequips => "Taken off by",
            Self::Requires => "Required by",
            Self::Excludes => "Excluded by",
            Self::Declares => "Declared by",
            Self::Writes => "Changed by",
            Self::Reads => "Read by",
            Self::Broadcasts => "Broadcast by",
            Self::Listens => "Heard by",
        }
    }
}

/// Something that places have roles in, in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Augment,
    Property,
    Event,
}

/// One augment, property or event, and every place that has to do with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub topic: Topic,
    pub name: String,
    pub places: Vec<(Role, Place)>,
}

impl Usage {
    /// Whether it is the augment, or something that the augment declares, changes, reads, broadcasts or hears.
    pub fn concerns(&self, augment: &Key) -> bool {
        match self.topic {
            Topic::Augment => self.name == *augment.id,
            Topic::Property | Topic::Event => self.places.iter().any(|(_, place)| place.key == *augment),
        }
    }

    /// What the places leave unsaid, such as that nothing broadcasts an event.
    pub fn remark(&self) -> Option<&'static str> {
        let has = |roles: &[Role]| self.places.iter().any(|(role, _)| roles.contains(role));
        let is_built_in = builtin::TAGS.iter().any(|tag| same_tag(tag, &self.name));
        match self.topic {
            Topic::Augment if !has(&[Role::Equips, Role::Shares, Role::Grants]) => Some("Only the game can equip it."),
            Topic::Property if is_built_in => Some("The runtime reads it."),
            Topic::Property if !has(&[Role::Reads]) => Some("Only the game can read it."),
            Topic::Event if is_built_in => Some("The runtime broadcasts it."),
            Topic::Event if !has(&[Role::Broadcasts]) => Some("Only the game can broadcast it."),
            Topic::Event if !has(&[Role::Listens]) => Some("Nothing hears it."),
            _ => None,
        }
    }
}

/// Every augment, then every property and every event that something names.
pub fn usages(project: &Project) -> Vec<Usage> {
    let mut found = Found::default();
    for (key, _) in project.augments() {
        found.usage(Topic::Augment, &key.id);
    }
    for (key, document) in project.documents().filter(|(key, _)| key.kind != AssetKind::Settings) {
        let scan = document.scan();
        for mention in scan.mentions.iter().filter(|mention| mention.matters && !mention.name.is_empty()) {
            if let Some((topic, role)) = role_of(key, mention) {
                let place = Place { key: key.clone(), pointer: mention.pointer.clone() };
                found.usage(topic, &mention.name).places.push((role, place));
            }
        }
        for (pointer, template) in &scan.templates {
            for tag in Augment::tokens_in(template).map(|range| &template[range]).filter(|name| name.contains('.')) {
                let place = Place { key: key.clone(), pointer: pointer.clone() };
                found.usage(Topic::Property, tag).places.push((Role::Reads, place));
            }
        }
    }
    let mut usages: Vec<_> = found.0.into_values().collect();
    for usage in &mut usages {
        usage.places.sort();
    }
    usages
}

/// The usages so far. Tags are told apart without regard to case.
#[derive(Default)]
struct Found(BTreeMap<(Topic, String), Usage>);

impl Found {
    fn usage(&mut self, topic: Topic, name: &str) -> &mut Usage {
        let key = if topic == Topic::Augment { name.into() } else { name.to_lowercase() };
        self.0.entry((topic, key)).or_insert_with(|| Usage { topic, name: name.into(), places: Vec::new() })
    }
}

fn role_of(key: &Key, mention: &Mention) -> Option<(Topic, Role)> {
    let field = mention.field.key.as_str();
    let is_within = |name: &str| mention.pointer.segments().iter().any(|segment| segment.key() == Some(name));
    Some(match (mention.kind, key.kind, field) {
        (NameKind::Asset(AssetKind::Augment), kind, _) => {
            let role = match (kind, field) {
                (AssetKind::Augment, "requires") => Role::Requires,
                (AssetKind::Augment, _) => Role::Excludes,
                (AssetKind::Combo, _) => Role::Grants,
                (AssetKind::Character | AssetKind::Weapon, "augment") => Role::Shares,
                _ if is_within("unequip") => Role::Unequips,
                _ => Role::Equips,
            };
            (Topic::Augment, role)
        }
        (NameKind::Tag, _, "properties") => (Topic::Property, Role::Declares),
        (NameKind::Tag, AssetKind::Augment, "target") => (Topic::Property, Role::Writes),
        // A key of the blackboard means nothing outside its own event group.
        (NameKind::Tag, AssetKind::Augment, "bind") if !is_under(&mention.name, "Augment.Value") => {
            (Topic::Property, Role::Reads)
        }
        (NameKind::Tag, ..) if !is_under(&mention.name, builtin::EVENT) => return None,
        (NameKind::Tag, AssetKind::Augment, "on") | (NameKind::Tag, AssetKind::Combo, "event") => {
            (Topic::Event, Role::Listens)
        }
        (NameKind::Tag, AssetKind::Augment | AssetKind::Recording, "event")
        | (NameKind::Tag, AssetKind::Combo, "tag") => (Topic::Event, Role::Broadcasts),
        _ => return None,
    })
}
