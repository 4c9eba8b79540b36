//! The C++ header. It holds no text of the project's, and differs only by the API macro.

use std::collections::BTreeSet;

use super::{
    ApiMacro, ENGINE_VERSIONS, ID_MEMBER, POOLS, exported_fields, has_pools, member_name, pascal_case, pool_index,
    tables,
};
use crate::schema::{Definition, NameKind, PathTo, Record, Shape};

const OPENING: &str = "\
// Times are in seconds. An int32 is an index into the row's Conditions or Queries, or -1 for none.
// A field that names an asset holds the name of its row. A row's Id is the asset's id in the project.
#pragma once

#include \"CoreMinimal.h\"
#include \"Engine/DataTable.h\"
#include \"GameplayTagContainer.h\"
#include \"UObject/SoftObjectPath.h\"
#include \"CombowrightRows.generated.h\"
";

/// One member of a struct.
struct Member {
    cpp_type: String,
    name: String,
}

impl Member {
    fn new(cpp_type: impl Into<String>, name: impl Into<String>) -> Self {
        Self { cpp_type: cpp_type.into(), name: name.into() }
    }

    fn declaration(&self) -> String {
        const PROPERTY: &str = "UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = \"Combowright\")";
        let Self { cpp_type, name } = self;
        let initialiser = match cpp_type.as_str() {
            "bool" => " = false".into(),
            "int32" => " = -1".into(),
            "int64" | "double" => " = 0".into(),
            _ if cpp_type.starts_with('E') => format!(" = {cpp_type}(0)"),
            _ => String::new(),
        };
        format!("\n\t{PROPERTY}\n\t{cpp_type} {name}{initialiser};\n")
    }
}

/// The header so far. Each type is declared once, before the first struct that uses it.
#[derive(Default)]
struct Header {
    text: String,
    declared: BTreeSet<String>,
    /// What stands before a struct's name: the API macro and a space, or nothing.
    linkage: String,
    /// The pooled types that the row in hand refers to.
    pools: [Option<Definition>; 2],
}

pub(super) fn text(api_macro: Option<&ApiMacro>) -> String {
    let text = format!(
        "// The row structs of Combowright's data tables, for {ENGINE_VERSIONS}. Generated: do not edit.\n{OPENING}"
    );
    let linkage = api_macro.map(|api_macro| format!("{api_macro} ")).unwrap_or_default();
    let mut header = Header { text, linkage, ..Header::default() };
    for (_, definition) in tables() {
        let mut members = vec![Member::new("FString", ID_MEMBER)];
        members.extend(header.members(definition));
        for pooled in header.pools.into_iter().flatten() {
            header.record(pooled);
        }
        if has_pools(definition) {
            members
                .extend(POOLS.map(|pool| Member::new(format!("TArray<FCombowright{}>", pool.type_name), pool.member)));
        }
        header.structure(&format!("{}Row", definition.name()), " : public FTableRowBase", &members);
    }
    header.text
}

impl Header {
    /// Declares an enum, and returns its C++ name.
    fn enumeration(&mut self, name: &str, values: impl Iterator<Item = String>) -> String {
        let name = format!("ECombowright{name}");
        if self.declared.insert(name.clone()) {
            let values: String = values.map(|value| ["\t", &value, ",\n"].concat()).collect();
            self.text += &format!("\nUENUM(BlueprintType)\nenum class {name} : uint8\n{{\n{values}}};\n");
        }
        name
    }

    /// Declares a struct, and returns its C++ name.
    fn structure(&mut self, name: &str, base: &str, members: &[Member]) -> String {
        let name = format!("FCombowright{name}");
        if self.declared.insert(name.clone()) {
            let linkage = &self.linkage;
            self.text += &format!("\nUSTRUCT(BlueprintType)\nstruct {linkage}{name}{base}\n{{\n\tGENERATED_BODY()\n");
            for member in members {
                self.text += &member.declaration();
            }
            self.text += "};\n";
        }
        name
    }

    fn fields(&mut self, name: &str, record: &Record) -> Vec<Member> {
        let mut members = Vec::new();
        if !record.actions.is_empty() {
            let actions = record.actions.iter().map(|action| pascal_case(&action.key));
            members.push(Member::new(self.enumeration(&format!("{name}Kind"), actions), "Kind"));
        }
        for field in exported_fields(record) {
            let member = member_name(field);
            if matches!(field.shape, Shape::Optional(_)) {
                members.push(Member::new("bool", format!("bHas{member}")));
            }
            members.push(Member::new(self.type_of(&field.shape, &format!("{name}{member}")), member));
        }
        members
    }

    /// Lists a type's members. One of several records is its kind, and a member for each kind.
    fn members(&mut self, definition: Definition) -> Vec<Member> {
        let name = definition.name();
        let records = definition.records();
        if let [record] = records {
            return self.fields(name, record);
        }
        let kinds = || records.iter().map(|record| pascal_case(record.kind.as_deref().unwrap_or_default()));
        let mut members = vec![Member::new(self.enumeration(&format!("{name}Kind"), kinds()), "Kind")];
        for (record, kind) in records.iter().zip(kinds()) {
            let fields = self.fields(name, record);
            members.push(Member::new(self.structure(&format!("{kind}{name}"), "", &fields), kind));
        }
        members
    }

    fn record(&mut self, definition: Definition) -> String {
        let members = self.members(definition);
        self.structure(definition.name(), "", &members)
    }

    /// Returns a shape's C++ type, after declaring it. `name` is for a struct that has no name of its own.
    fn type_of(&mut self, shape: &Shape, name: &str) -> String {
        match shape {
            Shape::Bool => "bool".into(),
            Shape::Integer { .. } => "int64".into(),
            Shape::Number | Shape::Time => "double".into(),
            Shape::EnginePath(PathTo::Object) => "FSoftObjectPath".into(),
            Shape::EnginePath(PathTo::Class) => "FSoftClassPath".into(),
            Shape::Name(NameKind::Tag) => "FGameplayTag".into(),
            Shape::List(item) if matches!(**item, Shape::Name(NameKind::Tag)) => "FGameplayTagContainer".into(),
            Shape::List(item) => format!("TArray<{}>", self.type_of(item, name)),
            Shape::Optional(inner) => self.type_of(inner, name),
            Shape::Choice(choices) => self.enumeration(
                choices.first().map_or(name, |choice| &choice.family),
                choices.iter().map(|choice| pascal_case(&choice.value)),
            ),
            Shape::Map(key, item) => {
                let key = Member::new(self.type_of(&Shape::Name(*key), name), "Key");
                let value = Member::new(self.type_of(item, name), "Value");
                format!("TArray<{}>", self.structure(&format!("{name}Entry"), "", &[key, value]))
            }
            Shape::Fire => {
                let mode =
                    self.enumeration("FireMode", ["Immediate", "WindowClose", "At"].into_iter().map(String::from));
                self.structure("Fire", "", &[Member::new(mode, "Mode"), Member::new("double", "At")])
            }
            Shape::TagTest(_) => {
                self.structure("TagTest", "", &[Member::new("FGameplayTag", "Tag"), Member::new("int32", "Query")])
            }
            Shape::Record(definition) | Shape::Bindable(definition) => match pool_index(*definition) {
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
