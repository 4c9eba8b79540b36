//! Unreal's data tables, the header with their row structs, and a tag ini, in the engine's published formats.
//!
//! Both the header and the rows are read off the assets' shapes, so they cannot come apart.

mod header;
mod rows;

use std::collections::BTreeMap;

use super::Export;
use crate::schema::{Definition, Field, NameKind, Record, Shape};
use crate::wording::capitalised;
use crate::{AssetKind, Project, check_tag};

/// The types that contain themselves, which no struct can. Each row has a list of them, and refers to them by index.
const POOLS: [(&str, &str); 2] = [("Condition", "Conditions"), ("TagQuery", "Queries")];

fn pool(definition: Definition) -> Option<usize> {
    POOLS.iter().position(|(name, _)| *name == definition.name())
}

fn kinds() -> impl Iterator<Item = (AssetKind, Definition)> {
    let all = [AssetKind::Settings].into_iter().chain(AssetKind::FOLDERS);
    all.filter_map(
        |kind| if let Shape::Record(definition) = Shape::of(kind) { Some((kind, *definition)) } else { None },
    )
}

fn pascal(word: &str) -> String {
    word.split('_').map(capitalised).collect()
}

/// `Name` is a row's key, and `None` is the engine's empty name.
fn member(field: &Field) -> String {
    match (field.key.as_str(), &field.shape) {
        ("name", _) => "Label".into(),
        ("none", _) => "NoneOf".into(),
        (key, Shape::Bool) => format!("b{}", pascal(key)),
        (key, _) => pascal(key),
    }
}

fn exported(record: &Record) -> impl Iterator<Item = &Field> {
    record.fields.iter().chain(&record.actions).filter(|field| !field.editor_only && !field.is_record)
}

pub(super) fn put(project: &Project, export: &mut Export) -> Result<(), String> {
    export.put("CombowrightRows.h", header::text());
    export.put("Tags/Combowright.ini", tag_ini(project)?);
    for (kind, definition) in kinds() {
        let path = format!("DT_Combowright{}.json", definition.name());
        if let Some((key, _)) = project.of_kind(kind).find(|(key, _)| key.id.eq_ignore_ascii_case("none")) {
            return Err(format!("Unreal cannot name a row \"None\": rename {key}"));
        }
        let rows: Vec<_> =
            project.of_kind(kind).map(|(key, document)| rows::row(key, definition, document.json())).collect();
        // The engine refuses a table with no rows.
        if rows.is_empty() {
            export.drop_stale(path.into())
        } else {
            export.put(path, format!("{:#}\n", serde_json::Value::from(rows)))
        }
    }
    Ok(())
}

/// Every tag that is declared or used, since the engine drops one that it does not know from a row.
fn tag_ini(project: &Project) -> Result<Vec<u8>, String> {
    let mut tags = BTreeMap::new();
    let declared =
        project.settings().tags.iter().map(|declaration| (declaration.tag.as_str(), declaration.comment.as_str()));
    let mentions = project
        .documents()
        .flat_map(|(_, document)| &document.survey().mentions)
        .filter(|mention| mention.kind == NameKind::Tag);
    let others = project.declared_tags().chain(mentions.map(|mention| mention.name.as_str())).map(|tag| (tag, ""));
    for (tag, comment) in declared.chain(others).filter(|(tag, _)| !tag.is_empty()) {
        check_tag(tag).map_err(|cause| format!("Unreal cannot hold the tag \"{tag}\". {cause}"))?;
        tags.entry(tag.to_lowercase()).or_insert((tag, comment));
    }
    let escaped = |text: &str| -> String {
        let letter = |letter: char| match letter {
            '\\' | '"' | '\'' | '\n' | '\r' | '\t' => letter.escape_default().to_string(),
            _ if letter.is_control() => " ".into(),
            _ => letter.into(),
        };
        text.chars().map(letter).collect()
    };
    let lines = tags.values().map(|(tag, comment)| {
        format!("GameplayTagList=(Tag=\"{}\",DevComment=\"{}\")\n", escaped(tag), escaped(comment))
    });
    let text: String = ["[/Script/GameplayTags.GameplayTagsList]\n".into()].into_iter().chain(lines).collect();
    // As the engine writes them.
    Ok(if text.is_ascii() {
        text.into()
    } else {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    })
}
