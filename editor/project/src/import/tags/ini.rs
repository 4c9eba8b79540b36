//! The lines of an Unreal ini that declare a tag or redirect one.

use std::collections::BTreeMap;

/// What a line says about tags.
pub(super) enum Entry {
    Tag { tag: String, comment: String },
    Redirect { old: String, new: String },
}

/// Reads one line. Those about anything else give nothing.
pub(super) fn entry(line: &str) -> Result<Option<Entry>, String> {
    let Some((key, value)) = line.trim().trim_start_matches(['+', '.']).split_once('=') else { return Ok(None) };
    Ok(match key.trim().to_lowercase().as_str() {
        "gameplaytaglist" | "restrictedgameplaytaglist" => {
            let fields = Fields::parse(value)?;
            Some(Entry::Tag { tag: fields.get("Tag")?, comment: fields.get("DevComment").unwrap_or_default() })
        }
        "gameplaytagredirects" => {
            let fields = Fields::parse(value)?;
            Some(Entry::Redirect { old: fields.get("OldTagName")?, new: fields.get("NewTagName")? })
        }
        _ => None,
    })
}

/// The fields of `(Tag="A.B",DevComment="Says \"hi\", twice")`, by their names in lower case.
struct Fields(BTreeMap<String, String>);

impl Fields {
    fn parse(text: &str) -> Result<Self, String> {
        const UNCLOSED: &str = "a quote or a bracket is missing";
        let mut letters = text.trim().strip_prefix('(').ok_or(UNCLOSED)?.chars();
        let mut fields = BTreeMap::new();
        let mut name = String::new();
        let mut value = String::new();
        let mut is_quoted = false;
        loop {
            match letters.next().ok_or(UNCLOSED)? {
                '"' => is_quoted = !is_quoted,
                '\\' if is_quoted => value.push(unescaped(letters.next().ok_or(UNCLOSED)?)),
                letter if is_quoted => value.push(letter),
                '=' => name = std::mem::take(&mut value).to_lowercase(),
                ',' => {
                    fields.insert(std::mem::take(&mut name), std::mem::take(&mut value));
                }
                ')' => break,
                letter if letter.is_whitespace() => {}
                letter => value.push(letter),
            }
        }
        fields.insert(name, value);
        Ok(Self(fields))
    }

    fn get(&self, name: &str) -> Result<String, String> {
        self.0.get(&name.to_lowercase()).cloned().ok_or_else(|| format!("it has no {name}"))
    }
}

pub(super) fn unescaped(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        letter => letter,
    }
}
