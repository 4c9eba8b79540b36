//! The structs that the C interface hands out, with strings and times in place of pointers and numbers.

use std::fmt::Write;

use anyhow::{Result, bail};
use heck::ToUpperCamelCase;
use regex::Regex;

use crate::source::{DOCS, item, summary};

/// Each struct's names in C and in C#. The second must not be that of one of Unity's or Godot's own types.
const STRUCTS: [(&str, &str); 22] = [
    ("CwAbilityStats", "AbilityStats"),
    ("CwAttribute", "AttributeValue"),
    ("CwAugment", "EquippedAugment"),
    ("CwBody", "Body"),
    ("CwBufferedPress", "BufferedPress"),
    ("CwCancel", "CancelWindow"),
    ("CwChange", "Change"),
    ("CwCharge", "Charge"),
    ("CwCooldown", "Cooldown"),
    ("CwDisplacement", "Displacement"),
    ("CwFlying", "FlyingProjectile"),
    ("CwModifier", "Modifier"),
    ("CwMontage", "Montage"),
    ("CwMutation", "Mutation"),
    ("CwOffer", "Offer"),
    ("CwProperty", "AbilityProperty"),
    ("CwResolvedTransition", "ResolvedTransition"),
    ("CwStep", "ComboStep"),
    ("CwStrike", "Strike"),
    ("CwTransition", "TransitionRef"),
    ("CwWeapon", "HeldWeapon"),
    ("CwWindow", "OpenWindow"),
];

/// A field's type in C#, and its value there.
fn converted(rust_type: &str, raw: &str) -> Result<(&'static str, String)> {
    Ok(match rust_type {
        "*const c_char" => ("string", format!("Utf8.Name({raw})")),
        "i64" => ("Flicks", format!("new Flicks({raw})")),
        "u32" => ("int", format!("(int){raw}")),
        "u64" => ("ulong", raw.into()),
        "f64" => ("double", raw.into()),
        "bool" => ("bool", raw.into()),
        "CwTransition" => ("TransitionRef", format!("new TransitionRef({raw})")),
        _ => bail!("a field of the type {rust_type} has no form in C#"),
    })
}

pub fn generate(c_source: &str) -> Result<String> {
    let field = Regex::new(&format!(r"(?m)^{DOCS}[ ]*pub (\w+): (.+),$"))?;
    let mut code = String::new();
    for (c_name, name) in STRUCTS {
        let (docs, body) = item(c_source, &format!("pub struct {c_name}"))?;
        let mut assignments = String::new();
        let mut properties = String::new();
        for (_, [docs, field, rust_type]) in field.captures_iter(body).map(|found| found.extract()) {
            let property = field.to_upper_camel_case();
            let (csharp_type, value) = converted(rust_type, &format!("raw.@{field}"))?;
            writeln!(assignments, "        {property} = {value};")?;
            writeln!(properties, "\n{}    public {csharp_type} {property} {{ get; }}", summary(docs, "    "))?;
        }
        writeln!(code, "{}public readonly partial struct {name}\n{{", summary(docs, ""))?;
        writeln!(code, "    internal unsafe {name}(in {c_name} raw)\n    {{\n{assignments}    }}\n{properties}}}\n")?;
    }
    Ok(code)
}
