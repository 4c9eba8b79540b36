//! Gameplay tags that a game declares in C++.

use combowright_project::import::{self, Effect};
use serde_json::json;
use tempfile::TempDir;

use crate::engines::write;
use crate::fixture::empty;
use crate::fuzz::{Outcome, fuzz, mutated};

const SOURCE: &str = r#"#include "NativeGameplayTags.h"
#define MY_TAG(Name) \
    UE_DEFINE_GAMEPLAY_TAG(Name, "Never.Macro")
// UE_DEFINE_GAMEPLAY_TAG(A, "Never.Comment");
/* UE_DEFINE_GAMEPLAY_TAG(A, "Never.Block"); */
#if 0
#if WITH_EDITOR
#endif
UE_DEFINE_GAMEPLAY_TAG(A, "Never.Off");
#endif
const char Quote = '"'; const char* Url = "http://a"; UE_DEFINE_GAMEPLAY_TAG(A, "State.Plain");
UE_DEFINE_GAMEPLAY_TAG_COMMENT(B, TEXT("State." "Joined"),
    "Says \"hi\", (twice)");
UE_DEFINE_GAMEPLAY_TAG_STATIC (C, "State.Static")
UE_DEFINE_GAMEPLAY_TAG(D, PREFIX "Built");
UE_DECLARE_GAMEPLAY_TAG_EXTERN(E);
F = UGameplayTagsManager::Get().AddNativeGameplayTag(FName(TEXT("State.Added")), FString("By hand"));
"#;

#[test]
fn a_games_folder_gives_the_tags_in_its_code_and_its_plugins_beside_those_in_its_inis() {
    let game = TempDir::new().unwrap();
    write(game.path(), "Config/DefaultGameplayTags.ini", "+GameplayTagList=(Tag=\"From.Ini\",DevComment=\"\")");
    write(game.path(), "Source/Game/Tags.cpp", SOURCE.replace('\n', "\r\n"));
    write(game.path(), "Plugins/P/Source/P.cpp", b"// \xC7\xD1\nUE_DEFINE_GAMEPLAY_TAG(A, \"From.Plugin\");");
    write(game.path(), "Plugins/P/Intermediate/P.gen.cpp", "UE_DEFINE_GAMEPLAY_TAG(A, \"Never.Generated\");");
    let mut fixture = empty();

    let plan = import::tags(fixture.project(), game.path()).unwrap();
    fixture.apply(&plan.edit());

    let tags = Vec::from_iter(fixture.project().settings().tags.iter().map(|declared| declared.tag.to_string()));
    assert_eq!(tags, ["From.Ini", "From.Plugin", "State.Added", "State.Joined", "State.Plain", "State.Static"]);
    assert_eq!(fixture.value("settings/tags/2/comment"), json!("By hand"));
    assert_eq!(fixture.value("settings/tags/3/comment"), json!("Says \"hi\", (twice)"));
    assert!(plan.lines.contains(&(Effect::Skipped, "Tags.cpp, line 15: its tag is not written out as text".into())));
    assert_eq!(import::tags(empty().project(), &game.path().join("Source/Game")).unwrap().count(Effect::Added), 4);
}

#[test]
fn any_source_file_is_refused_or_imports() {
    let fixture = empty();
    fuzz(
        "C++ tags",
        300,
        |random| mutated(&[SOURCE], random),
        |text| {
            let Ok(plan) = import::tags(fixture.project(), &write(fixture.folder.path(), "a.cpp", text)) else {
                return Outcome::Refused;
            };
            fixture.project().edited(&plan.edit()).unwrap();
            Outcome::Accepted
        },
    );
}
