//! The ini files that declare a project's gameplay tags and redirect those that were renamed.

use std::collections::BTreeMap;
use std::path::Path;

use crate::export::{Export, TAG_INI_NAME};
use crate::schema::NameKind;
use crate::{Project, check_tag};

/// The lines to copy into `DefaultGameplayTags.ini`, which is where the engine looks for redirects.
const REDIRECTS_FILE: &str = "CombowrightRedirects.ini";

pub(super) fn put(project: &Project, export: &mut Export) -> Result<(), String> {
    let mut list = String::from("[/Script/GameplayTags.GameplayTagsList]\n");
    for (tag, comment) in commented_tags(project)? {
        list += &format!("GameplayTagList=(Tag=\"{}\",DevComment=\"{}\")\n", escaped(tag), escaped(comment));
    }
    let redirects = project.tag_redirects();
    let mut settings = String::from("[/Script/GameplayTags.GameplayTagsSettings]\n");
    for redirect in &redirects {
        let old = escaped(&redirect.old);
        let new = escaped(&redirect.new);
        let line = format!("GameplayTagRedirects=(OldTagName=\"{old}\",NewTagName=\"{new}\")\n");
        list += &line;
        settings += &format!("+{line}");
    }
    export.put(Path::new("Tags").join(TAG_INI_NAME), encoded(list));
    if redirects.is_empty() {
        export.drop_stale(REDIRECTS_FILE.into());
    } else {
        export.put(REDIRECTS_FILE, encoded(settings));
    }
    Ok(())
}

/// Lists every tag that is declared or used, since the engine drops one that it does not know from a row.
fn commented_tags(project: &Project) -> Result<Vec<(&str, &str)>, String> {
    let declarations = project.settings().tags.iter();
    let declared = declarations.map(|declaration| (declaration.tag.as_str(), declaration.comment.as_str()));
    let mentions = project.documents().flat_map(|(_, document)| &document.scan().mentions);
    let used = mentions.filter(|mention| mention.kind == NameKind::Tag).map(|mention| mention.name.as_str());
    let uncommented = project.declared_tags().chain(used).map(|tag| (tag, ""));
    let mut tags = BTreeMap::new();
    for (tag, comment) in declared.chain(uncommented).filter(|(tag, _)| !tag.is_empty()) {
        check_tag(tag).map_err(|cause| format!("Unreal cannot hold the tag \"{tag}\". {cause}"))?;
        tags.entry(tag.to_lowercase()).or_insert((tag, comment));
    }
    Ok(tags.into_values().collect())
}

/// Returns a text as it stands between an ini's quotes.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '\\' | '"' | '\'' | '\n' | '\r' | '\t' => escaped.extend(letter.escape_default()),
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// Encodes an ini as the engine does: ASCII if it can be, and otherwise UTF-16 with a byte-order mark.
fn encoded(text: String) -> Vec<u8> {
    if text.is_ascii() {
        text.into()
    } else {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    }
}
