//! A type for each kind of event and of reason, which reads its fields by their names in a trace.

use std::fmt::Write;

use anyhow::{Result, bail};
use heck::{ToSnakeCase, ToUpperCamelCase};
use regex::Regex;

use crate::source::{DOCS, item, summary};

/// An enum whose variants have fields.
struct Family {
    rust_name: &'static str,
    name: &'static str,
    /// The enum of its kinds.
    kinds: &'static str,
    /// What the name of each variant's type ends in.
    suffix: &'static str,
}

const EVENTS: Family = Family { rust_name: "EventKind", name: "CombatEvent", kinds: "EventKind", suffix: "Event" };

/// Those that are a field of an event.
const INNER_FAMILIES: [Family; 3] = [
    Family { rust_name: "Reason", name: "Reason", kinds: "ReasonKind", suffix: "Reason" },
    Family { rust_name: "PressUse", name: "PressUse", kinds: "PressUseKind", suffix: "Use" },
    Family { rust_name: "AugmentVerdict", name: "AugmentVerdict", kinds: "VerdictKind", suffix: "Verdict" },
];

/// The enums that cross the interface as words.
const WORD_ENUMS: [&str; 9] = [
    "Phase",
    "ResetReason",
    "MissReason",
    "RemovalReason",
    "BufferSource",
    "Direction",
    "Pool",
    "Recipient",
    "Command",
];

struct Variant<'a> {
    docs: &'a str,
    name: &'a str,
    fields: &'a str,
}

fn variants<'a>(source: &'a str, name: &str) -> Result<(&'a str, Vec<Variant<'a>>)> {
    let (docs, body) = item(source, &format!("(?:pub enum )?{name}"))?;
    let variant = Regex::new(&format!(r#"(?m)^{DOCS}[ ]*([A-Z]\w*)((?: = "\w+")?(?: \{{[^}}]*\}})?)"#))?;
    let found = variant.captures_iter(body).map(|found| found.extract());
    Ok((docs, found.map(|(_, [docs, name, fields])| Variant { docs, name, fields }).collect()))
}

pub fn generate(source: &str) -> Result<String> {
    let mut code = String::new();
    let mut words = String::new();

    let (_, events) = variants(source, EVENTS.rust_name)?;
    // This does not compile while the C interface lacks one of the kinds.
    write_enum(&mut code, EVENTS.kinds, "/// What happened.", &events, |name| format!(" = CwEventKind.{name}"))?;
    write_family(&mut code, &EVENTS, "", &events, "")?;

    for family @ Family { name, kinds, .. } in &INNER_FAMILIES {
        let (docs, variants) = variants(source, family.rust_name)?;
        let members = format!(
            "    private readonly EventFields fields;\n\n    \
             internal {name}(EventFields fields, string word)\n    {{\n        \
             this.fields = fields;\n        Kind = Words.To{kinds}(word);\n    }}\n\n    \
             public {kinds} Kind {{ get; }}\n\n"
        );
        write_enum(&mut code, kinds, docs, &variants, |_| String::new())?;
        write_family(&mut code, family, docs, &variants, &members)?;
        write_words(&mut words, kinds, &variants)?;
    }
    for name in WORD_ENUMS {
        let (docs, variants) = variants(source, name)?;
        write_enum(&mut code, name, docs, &variants, |_| String::new())?;
        write_words(&mut words, name, &variants)?;
    }
    Ok(format!("{code}internal static class Words\n{{\n{}\n}}\n", words.trim_end()))
}

fn write_enum(
    code: &mut String,
    name: &str,
    docs: &str,
    variants: &[Variant],
    value: fn(&str) -> String,
) -> Result<()> {
    writeln!(code, "{}public enum {name}\n{{", summary(docs, ""))?;
    for variant in variants {
        writeln!(code, "{}    {}{},", summary(variant.docs, "    "), variant.name, value(variant.name))?;
    }
    Ok(writeln!(code, "}}\n")?)
}

/// Writes the conversions to and from words. A word from a newer runtime is none of the enum's values.
fn write_words(code: &mut String, name: &str, variants: &[Variant]) -> Result<()> {
    writeln!(code, "    public static {name} To{name}(string word) => word switch\n    {{")?;
    for variant in variants {
        writeln!(code, "        \"{}\" => {name}.{},", variant.name.to_snake_case(), variant.name)?;
    }
    writeln!(code, "        _ => ({name})(-1),\n    }};\n")?;
    writeln!(code, "    public static string Of({name} value) => value switch\n    {{")?;
    for variant in variants {
        writeln!(code, "        {name}.{} => \"{}\",", variant.name, variant.name.to_snake_case())?;
    }
    Ok(writeln!(code, "        _ => \"\",\n    }};\n")?)
}

fn write_family(code: &mut String, family: &Family, docs: &str, variants: &[Variant], members: &str) -> Result<()> {
    let Family { name, kinds, suffix, .. } = family;
    let field = Regex::new(r"(\w+): ([\w<>]+)")?;
    let mut tests = String::from(members);
    let mut types = String::new();
    for variant in variants.iter().filter(|variant| field.is_match(variant.fields)) {
        let kind = variant.name;
        let own_type = format!("{}{suffix}", kind.strip_suffix(suffix).unwrap_or(kind));
        writeln!(tests, "    /// <summary>Whether it is of this kind, and if so its fields.</summary>")?;
        writeln!(tests, "    public bool Is(out {own_type} details)\n    {{")?;
        writeln!(tests, "        details = new {own_type}(fields);\n        return Kind == {kinds}.{kind};\n    }}\n")?;

        writeln!(types, "{}public readonly ref struct {own_type}\n{{", summary(variant.docs, ""))?;
        writeln!(types, "    private readonly EventFields fields;\n")?;
        writeln!(types, "    internal {own_type}(EventFields fields) => this.fields = fields;\n")?;
        for (_, [key, rust_type]) in field.captures_iter(variant.fields).map(|found| found.extract()) {
            writeln!(types, "    {}", property(key, rust_type)?)?;
        }
        writeln!(types, "}}\n")?;
    }
    writeln!(code, "{}public readonly ref partial struct {name}\n{{\n{}\n}}\n", summary(docs, ""), tests.trim_end())?;
    Ok(write!(code, "{types}")?)
}

fn property(key: &str, rust_type: &str) -> Result<String> {
    // A trace has this field under its released name.
    let name = if key == "beside" { "InBackground".into() } else { key.to_upper_camel_case() };
    let optional = rust_type.strip_prefix("Option<").and_then(|inner| inner.strip_suffix('>'));
    let (csharp_type, value) = reader(key, optional.unwrap_or(rust_type))?;
    Ok(match optional {
        Some(_) => format!("public {csharp_type}? {name} => fields.Has(\"{key}\") ? {value} : null;"),
        None => format!("public {csharp_type} {name} => {value};"),
    })
}

/// A field's type in C#, and the expression that reads it.
fn reader<'a>(key: &str, rust_type: &'a str) -> Result<(&'a str, String)> {
    let read = |method: &str| format!("fields.{method}(\"{key}\")");
    Ok(match rust_type {
        "bool" => ("bool", read("Flag")),
        "f64" => ("double", read("Number")),
        "usize" => ("int", format!("(int){}", read("Id"))),
        "u32" => ("uint", format!("(uint){}", read("Id"))),
        "TargetId" => ("ulong", read("Id")),
        "Time" => ("Flicks", read("Time")),
        "TransitionRef" => ("TransitionRef", read("Transition")),
        id if id.ends_with("Id") => ("string", read("Name")),
        word if WORD_ENUMS.contains(&word) => (word, format!("Words.To{word}({})", read("Name"))),
        inner if INNER_FAMILIES.iter().any(|family| family.name == inner) => {
            (inner, format!("new {inner}(fields, {})", read("Name")))
        }
        _ => bail!("the field {key} has the type {rust_type}, which has no form in C#"),
    })
}
