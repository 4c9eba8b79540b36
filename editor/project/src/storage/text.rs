//! Reading an asset's file strictly: what is not plainly meant is refused, with its line and its cause.

use std::fmt;
use std::io::Read;
use std::path::Path;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::map::Entry;

use super::disk::{is_in_use, with_retries};
use crate::document::{BASED_ON, PROJECT_FORMAT, Variant, take_variant};
use crate::{Asset, AssetKind, Document, Pointer};

pub const LARGEST_FILE: u64 = 32 << 20;
pub const DEEPEST: usize = 64;

/// Why a file is not an asset.
#[derive(Clone, Debug, PartialEq)]
pub struct Unreadable {
    pub cause: String,
    pub line: Option<usize>,
    pub pointer: Pointer,
    pub is_newer: bool,
    /// Whether the trouble is only that another program has the file open.
    pub is_in_use: bool,
}

impl Unreadable {
    pub(crate) fn because(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), line: None, pointer: Pointer::default(), is_newer: false, is_in_use: false }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Unreadable {}

/// An asset file's bytes, unless there are too many.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Unreadable> {
    let failed =
        |error: std::io::Error| Unreadable { is_in_use: is_in_use(&error), ..Unreadable::because(error.to_string()) };
    let file = with_retries(|| std::fs::File::open(path)).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    let mut bytes = Vec::new();
    // A pipe has no length to go by.
    if length <= LARGEST_FILE {
        bytes.reserve(length as usize + 1);
        file.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(failed)?;
    }
    if length.max(bytes.len() as u64) > LARGEST_FILE {
        return Err(Unreadable::because("it is larger than the limit of 32 MiB"));
    }
    Ok(bytes)
}

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, Unreadable> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, _, true) => Err(Unreadable {
            line: text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).map(|index| index + 1),
            ..Unreadable::because("the text is not UTF-8; save it as UTF-8")
        }),
    }
}

pub fn parse(kind: AssetKind, path: &Path, bytes: &[u8]) -> Result<Document, Unreadable> {
    let text = decode(bytes)?;
    let Value::Object(mut object) = parse_json(&text)? else {
        return Err(Unreadable { line: Some(1), ..Unreadable::because("the file must hold one object, in { and }") });
    };
    match object.shift_remove("format").as_ref().map_or(Some(1.0), Value::as_f64) {
        Some(format) if format > PROJECT_FORMAT.into() => {
            let cause = format!(
                "it has format {format}, and this version reads up to format {PROJECT_FORMAT}; update Combowright"
            );
            return Err(Unreadable { is_newer: true, ..Unreadable::because(cause) });
        }
        Some(format) if format >= 1.0 => {}
        _ => {
            let line = text.lines().position(|line| line.contains("\"format\"")).map(|index| index + 1);
            return Err(Unreadable {
                line,
                ..Unreadable::because("`format` must be a whole number from 1, without quotes")
            });
        }
    }
    let schema = object.shift_remove("$schema");
    let mut json = Value::Object(object);
    let variant = take_variant(kind, &mut json).map_err(|cause| Unreadable {
        line: line_of_key(&text, &Pointer::default().at(BASED_ON)),
        ..Unreadable::because(cause)
    })?;
    let document = match variant {
        Some(variant) => {
            check_overrides(kind, &text, &variant)?;
            Document::new(kind, path.into(), variant.stand_in(kind), schema).with_variant(Some(variant))
        }
        None => {
            let asset = Asset::deserialize(kind, &json).map_err(|error| misfit(kind, &text, &error))?;
            Document::new(kind, path.into(), asset, schema).with_scan_of(&json)
        }
    };
    Ok(document.read_from(Some(bytes.into())))
}

/// Says where the value is that a file's text was refused for.
fn misfit(kind: AssetKind, text: &str, error: &serde_json::Error) -> Unreadable {
    // Only the text knows lines.
    let mut track = serde_path_to_error::Track::new();
    let mut source = serde_json::Deserializer::from_str(text);
    let line = Asset::deserialize(kind, serde_path_to_error::Deserializer::new(&mut source, &mut track))
        .err()
        .map(|error| line_of_value(text, &error));
    Unreadable { line, ..misfit_at(&track.path(), error) }
}

fn misfit_at(path: &serde_path_to_error::Path, error: &serde_json::Error) -> Unreadable {
    let pointer = path.iter().fold(Pointer::default(), |pointer, segment| match segment {
        serde_path_to_error::Segment::Seq { index } => pointer.at(*index),
        serde_path_to_error::Segment::Map { key } => pointer.at(key.as_str()),
        _ => pointer,
    });
    Unreadable { pointer, ..Unreadable::because(format!("`{path}`: {}", in_plain_words(&error.to_string()))) }
}

/// Checks the type of each value that a variant overrides. Outside a list, a missing field may be the base's to give.
fn check_overrides(kind: AssetKind, text: &str, variant: &Variant) -> Result<(), Unreadable> {
    let alone = variant.overrides.applied_to(&Value::Null);
    let mut track = serde_path_to_error::Track::new();
    let Err(error) = Asset::deserialize(kind, serde_path_to_error::Deserializer::new(&alone, &mut track)) else {
        return Ok(());
    };
    let misfit = misfit_at(&track.path(), &error);
    let is_in_list = misfit.pointer.segments().iter().any(|segment| segment.index().is_some());
    if !is_in_list && error.to_string().starts_with("missing field") {
        return Ok(());
    }
    Err(Unreadable { line: line_of_key(text, &misfit.pointer), ..misfit })
}

/// The line on which the keys of a pointer have all been met, in order. Inside a list, that is the line of the list.
fn line_of_key(text: &str, pointer: &Pointer) -> Option<usize> {
    let mut keys = pointer.segments().iter().map_while(|segment| segment.key());
    let at = keys.try_fold(0, |from, key| Some(from + text[from..].find(&format!("\"{key}\""))?))?;
    Some(text[..at].matches('\n').count() + 1)
}

/// The parser may have read on to the next closing bracket before a value is refused.
fn line_of_value(text: &str, error: &serde_json::Error) -> usize {
    let is_only_closing = |line: &&str| line.trim_matches([' ', '\t', '}', ']', ',']).is_empty();
    let lines: Vec<_> = text.lines().take(error.line()).collect();
    lines.iter().rposition(|line| !is_only_closing(line)).map_or(1, |index| index + 1)
}

/// JSON with no repeated key and no deep nesting.
pub fn parse_json(text: &str) -> Result<Value, Unreadable> {
    let mut source = serde_json::Deserializer::from_str(text);
    Strict { depth: 0 }
        .deserialize(&mut source)
        .and_then(|value| source.end().map(|()| value))
        .map_err(|error| syntax_error(text, &error))
}

fn syntax_error(text: &str, error: &serde_json::Error) -> Unreadable {
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Unreadable {
            line: Some(index + 1),
            ..Unreadable::because("it holds the markers of a merge conflict; resolve the conflict")
        };
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, rest) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let cause = if error.is_data() {
        message
    } else if text.trim().is_empty() {
        "the file is empty"
    } else if error.is_eof() {
        "the file ends too soon; a closing bracket or quote is missing"
    } else if rest.starts_with(['/', '#']) {
        "JSON has no comments; use the `notes` field"
    } else if rest.starts_with(is_digit) && before.strip_suffix(',').is_some_and(|before| before.ends_with(is_digit)) {
        "a number has a decimal comma; write it with a point"
    } else if rest.starts_with(['“', '”', '‘', '’', '\'']) {
        "text must stand in straight double quotes"
    } else if text.contains('\0') {
        "the text has zero bytes, as UTF-16 with no byte-order mark does; save it as UTF-8"
    } else if message == "trailing comma" {
        "a trailing comma stands before this closing bracket; remove it"
    } else {
        message
    };
    Unreadable { line: Some(error.line().max(1)), ..Unreadable::because(cause) }
}

/// A message of serde's, without Rust's names for types.
pub(crate) fn in_plain_words(message: &str) -> String {
    const WORDS: [(&str, &str); 9] = [
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number from 0"),
        ("expected u64", "expected a whole number from 0"),
        ("expected i32", "expected a whole number"),
        ("expected a sequence", "expected a list"),
        ("unknown variant", "unknown value"),
        ("invalid type: sequence", "found a list"),
        ("invalid type: string", "found the quoted text"),
        ("invalid type:", "found"),
    ];
    let message = WORDS.iter().fold(message.to_owned(), |message, (rust, plain)| message.replace(rust, plain));
    match ["expected struct ", "expected internally tagged enum "].iter().find_map(|rust| message.split_once(rust)) {
        Some((found, _)) => format!("{found}expected an object"),
        None => message,
    }
}

pub(crate) fn check_depth(value: &Value) -> Result<(), String> {
    Strict { depth: 0 }.check(value).map_err(|error| error.to_string())
}

#[derive(Clone, Copy)]
struct Strict {
    depth: usize,
}

impl Strict {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth < DEEPEST {
            Ok(Self { depth: self.depth + 1 })
        } else {
            Err(E::custom("it is nested deeper than the limit of 64 levels"))
        }
    }

    fn check(self, value: &Value) -> serde_json::Result<()> {
        match value {
            Value::Array(items) => self.deeper().and_then(|inner| items.iter().try_for_each(|item| inner.check(item))),
            Value::Object(fields) => {
                self.deeper().and_then(|inner| fields.values().try_for_each(|field| inner.check(field)))
            }
            _ => Ok(()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> { Ok(value.into()) }
    )*};
}

impl<'de> Visitor<'de> for Strict {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        std::iter::from_fn(|| items.next_element_seed(inner).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut object = serde_json::Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            match object.entry(key) {
                Entry::Vacant(entry) => {
                    entry.insert(entries.next_value_seed(inner)?);
                }
                Entry::Occupied(entry) => {
                    return Err(de::Error::custom(format_args!(
                        "the key \"{}\" stands twice in one object",
                        entry.key()
                    )));
                }
            }
        }
        Ok(object.into())
    }
}
