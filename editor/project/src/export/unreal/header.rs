//! The C++ header. It holds no text of the project's, and is the same for every project.

use std::collections::BTreeSet;

use super::{POOLS, exported, kinds, member, pascal, pool};
use crate::schema::{Definition, NameKind, Record, Shape};

const OPENING: &str = "// The row structs of Combowright's data tables. Generated: do not edit.
// Times are in seconds. An int32 is an index into the row's Conditions or Queries, or -1 for none.
#pragma once

#include \"CoreMinimal.h\"
#include \"Engine/DataTable.h\"
#include \"GameplayTagContainer.h\"
#include \"CombowrightRows.generated.h\"
";

/// A type and a name.
type Member = (String, String);

#[derive(Default)]
struct Header {
    text: String,
    declared: BTreeSet<String>,
    /// The pooled types that the row in hand refers to.
    pools: [Option<Definition>; 2],
}

pub(super) fn text() -> String {
    let mut header = Header { text: OPENING.into(), ..Header::default() };
    for (_, definition) in kinds() {
        let mut members = header.members(definition);
        header.pools.into_iter().flatten().for_each(|pooled| _ = header.record(pooled));
        members.extend(
            POOLS
                .map(|(name, list)| (format!("TArray<FCombowright{name}>"), list.to_owned()))
                .into_iter()
                .filter(|_| super::rows::has_pools(definition)),
        );
        header.structure(&format!("{}Row", definition.name()), " : public FTableRowBase", &members);
    }
    header.text
}

impl Header {
    fn enumeration(&mut self, name: &str, values: impl Iterator<Item = String>) -> String {
        let name = format!("ECombowright{name}");
        if self.declared.insert(name.clone()) {
            let values: String = values.map(|value| ["\t", &value, ",\n"].concat()).collect();
            self.text += &format!("\nUENUM(BlueprintType)\nenum class {name} : uint8\n{{\n{values}}};\n");
        }
        name
    }

    fn structure(&mut self, name: &str, base: &str, members: &[Member]) -> String {
        let name = format!("FCombowright{name}");
        if self.declared.insert(name.clone()) {
            self.text += &format!("\nUSTRUCT(BlueprintType)\nstruct {name}{base}\n{{\n\tGENERATED_BODY()\n");
            for (kind, member) in members {
                let start = match kind.as_str() {
                    "bool" => " = false".into(),
                    "int32" => " = -1".into(),
                    "int64" | "double" => " = 0".into(),
                    _ if kind.starts_with('E') => format!(" = {kind}(0)"),
                    _ => String::new(),
                };
                self.text += &format!(
                    "\n\tUPROPERTY(EditAnywhere, BlueprintReadOnly, Category = \"Combowright\")\n\t{kind} {member}{start};\n"
                );
            }
            self.text += "};\n";
        }
        name
    }

    fn fields(&mut self, name: &str, record: &Record) -> Vec<Member> {
        let mut members = Vec::new();
        if !record.actions.is_empty() {
            members.push((
                self.enumeration(&format!("{name}Kind"), record.actions.iter().map(|action| pascal(&action.key))),
                "Kind".into(),
            ));
        }
        for field in exported(record) {
            members.extend(
                matches!(field.shape, Shape::Optional(_)).then(|| ("bool".into(), format!("bHas{}", member(field)))),
            );
            members.push((self.type_of(&field.shape, &format!("{name}{}", member(field))), member(field)));
        }
        members
    }

    /// One of several records is its kind, and a member for each kind.
    fn members(&mut self, definition: Definition) -> Vec<Member> {
        let (name, records) = (definition.name(), definition.records());
        if let [record] = records {
            return self.fields(name, record);
        }
        let kinds = || records.iter().map(|record| pascal(record.kind.as_deref().unwrap_or_default()));
        let mut members = vec![(self.enumeration(&format!("{name}Kind"), kinds()), "Kind".into())];
        for (record, kind) in records.iter().zip(kinds()) {
            let fields = self.fields(name, record);
            members.push((self.structure(&format!("{kind}{name}"), "", &fields), kind));
        }
        members
    }

    fn record(&mut self, definition: Definition) -> String {
        let members = self.members(definition);
        self.structure(definition.name(), "", &members)
    }

    /// `name` is for a struct that has no name of its own.
    fn type_of(&mut self, shape: &Shape, name: &str) -> String {
        let plain = |members: [(&str, &str); 2]| members.map(|(kind, name)| (kind.to_owned(), name.to_owned()));
        match shape {
            Shape::Bool => "bool".into(),
            Shape::Integer { .. } => "int64".into(),
            Shape::Number | Shape::Time => "double".into(),
            Shape::Name(NameKind::Tag) => "FGameplayTag".into(),
            Shape::List(item) if matches!(**item, Shape::Name(NameKind::Tag)) => "FGameplayTagContainer".into(),
            Shape::List(item) => format!("TArray<{}>", self.type_of(item, name)),
            Shape::Optional(inner) => self.type_of(inner, name),
            Shape::Choice(choices) => self.enumeration(
                choices.first().map_or(name, |choice| &choice.family),
                choices.iter().map(|choice| pascal(&choice.value)),
            ),
            Shape::Map(key, item) => {
                let (key, value) = (self.type_of(&Shape::Name(*key), name), self.type_of(item, name));
                format!(
                    "TArray<{}>",
                    self.structure(&format!("{name}Entry"), "", &plain([(&key, "Key"), (&value, "Value")]))
                )
            }
            Shape::Fire => {
                let mode =
                    self.enumeration("FireMode", ["Immediate", "WindowClose", "At"].into_iter().map(String::from));
                self.structure("Fire", "", &plain([(&mode, "Mode"), ("double", "At")]))
            }
            Shape::TagTest(_) => self.structure("TagTest", "", &plain([("FGameplayTag", "Tag"), ("int32", "Query")])),
            Shape::Record(definition) | Shape::Bindable(definition) => match pool(*definition) {
                Some(index) => {
                    self.pools[index] = Some(*definition);
                    "int32".into()
                }
                None => self.record(*definition),
            },
            Shape::Line
            | Shape::Paragraph
            | Shape::Template
            | Shape::Model
            | Shape::Clip
            | Shape::Json
            | Shape::Position
            | Shape::Name(_) => "FString".into(),
        }
    }
}
