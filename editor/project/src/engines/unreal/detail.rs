//! What a notify's object carries, by which two notifies of one name are told apart.

use super::properties::{Properties, PropertyReader, Tag};
use super::summary::Export;
use crate::engines::DETAIL_SEPARATOR;

/// How far into a struct in a struct to look.
const DEEPEST: usize = 2;
const MOST_VALUES: usize = 8;
const LONGEST_VALUE: usize = 200;

/// The values that have been found.
#[derive(Default)]
struct Carried {
    gameplay_tags: Vec<String>,
    others: Vec<String>,
}

/// Whether a property says where on the body something happens, and not what it means.
fn names_a_place(tag: &Tag<'_>) -> bool {
    let holds_names = tag.kind == "NameProperty" || tag.inner == "NameProperty";
    holds_names && ["Socket", "Bone", "Attach"].iter().any(|word| tag.name.contains(word))
}

impl Carried {
    /// A game's own classes may hold anything, so a property that cannot be read is passed over.
    fn add<'a>(&mut self, reader: &'a PropertyReader<'a>, properties: &Properties<'a>, depth: usize) {
        for &tag in properties.tags.iter().filter(|tag| !names_a_place(tag)) {
            match (tag.kind, tag.inner) {
                ("NameProperty", _) if tag.name == "TagName" => {
                    self.gameplay_tags.extend(reader.text(tag).ok().flatten());
                }
                ("StructProperty", "GameplayTagContainer") => {
                    self.gameplay_tags.extend(reader.names(tag).unwrap_or_default());
                }
                ("StructProperty", _) if depth < DEEPEST => {
                    if let Ok(fields) = reader.fields(tag) {
                        self.add(reader, &fields, depth + 1);
                    }
                }
                ("ArrayProperty", "NameProperty" | "EnumProperty") if self.others.len() < MOST_VALUES => {
                    self.others.extend(reader.names(tag).unwrap_or_default());
                }
                ("ArrayProperty", "StructProperty") if depth < DEEPEST => {
                    for item in reader.items(tag).iter().flatten().take(MOST_VALUES) {
                        self.add(reader, item, depth + 1);
                    }
                }
                _ if self.others.len() < MOST_VALUES => self.others.extend(reader.text(tag).ok().flatten()),
                _ => {}
            }
        }
    }
}

/// The object's gameplay tags, and then its texts, names and enums. One that only repeats the notify's name is left out.
pub(super) fn detail<'a>(reader: &'a PropertyReader<'a>, object: Export, notify_name: &str) -> String {
    let mut carried = Carried::default();
    if let Ok(properties) = reader.object(object) {
        carried.add(reader, &properties, 0);
    }
    let mut values = Vec::new();
    for value in carried.gameplay_tags.iter().chain(&carried.others) {
        let value = &value[..value.floor_char_boundary(LONGEST_VALUE)];
        if value != notify_name && !values.contains(&value) && values.len() < MOST_VALUES {
            values.push(value);
        }
    }
    values.join(DETAIL_SEPARATOR)
}
