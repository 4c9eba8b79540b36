//! Files with more in them than a plain skinned mesh: each gives its clips, and is drawn or says what is not.

use std::fs;

use combowright_project::import::{self, Effect};
use combowright_project::model::{Camera, Figure, Model, Picture, Scene};
use combowright_runtime::Time;
use serde_json::{Value, json};

use crate::fixture::{Fixture, empty};

const SIDE: usize = 100;
const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// A glTF file that is being built.
struct Gltf {
    json: Value,
    data: Vec<u8>,
    fixture: Fixture,
}

impl Gltf {
    /// One triangle, and a clip named Swing that holds it still for 1.25 s. Its views are, in order: the keys' times,
    /// their values, the positions and the normals.
    fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 2, "NORMAL": 3 } }] }],
            "buffers": [{ "uri": "data.bin" }], "bufferViews": [], "accessors": [],
            "animations": [{
                "name": "Swing", "samplers": [{ "input": 0, "output": 1 }],
                "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }]
            }]
        });
        let mut file = Self { json, data: Vec::new(), fixture: empty() };
        file.add_accessor(&[[0.0], [1.25]]);
        file.add_accessor(&[[0.0; 3]; 2]);
        file.add_accessor(&[[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]);
        file.add_accessor(&[[-1.0, 0.0, 0.0]; 3]);
        file.set("/accessors/0/max", json!([1.25]));
        file
    }

    /// Adds an accessor with a view of its own, and returns their index.
    fn add_accessor<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let index = self.json["accessors"].as_array().unwrap().len();
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        self.push(
            "/bufferViews",
            json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": size_of_val(elements) }),
        );
        self.push(
            "/accessors",
            json!({ "bufferView": index, "componentType": 5126, "count": elements.len(), "type": kind }),
        );
        self.data.extend(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        index
    }

    fn set(&mut self, pointer: &str, value: Value) {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
    }

    fn push(&mut self, pointer: &str, value: Value) {
        self.json.pointer_mut(pointer).unwrap().as_array_mut().unwrap().push(value);
    }

    fn set_attribute<const N: usize>(&mut self, name: &str, elements: &[[f32; N]]) {
        let accessor = self.add_accessor(elements);
        self.set(&format!("{PRIMITIVE}/attributes/{name}"), accessor.into());
    }

    fn set_material(&mut self, material: Value) {
        self.set("/materials", json!([material]));
        self.set(&format!("{PRIMITIVE}/material"), json!(0));
    }

    /// Leaves a view's data only in compressed form.
    fn compress(&mut self, view: usize) {
        self.push(
            "/buffers",
            json!({ "byteLength": 999, "extensions": { "EXT_meshopt_compression": { "fallback": true } } }),
        );
        self.set(&format!("/bufferViews/{view}/buffer"), json!(1));
        self.set(&format!("/bufferViews/{view}/extensions"), json!({ "EXT_meshopt_compression": { "buffer": 0 } }));
        self.set("/extensionsRequired", json!(["EXT_meshopt_compression"]));
    }

    fn model(&self) -> Model {
        fs::write(self.fixture.path("data.bin"), &self.data).unwrap();
        fs::write(self.fixture.path("hero.gltf"), self.json.to_string()).unwrap();
        Model::read(&self.fixture.path("hero.gltf")).unwrap()
    }

    fn import_lines(&self) -> Vec<(Effect, String)> {
        self.model();
        let plans = import::clips(&self.fixture, &self.fixture.path("hero.gltf"), "").unwrap();
        plans.into_iter().flat_map(|(_, plan)| plan.lines).collect()
    }

    /// The file at a time of its clip, through the camera that frames the plain triangle.
    fn picture(&self, millis: i64) -> Picture {
        let model = self.model();
        let pose = model.pose(model.clip("Swing"), Time::from_millis(millis));
        let camera = Camera::framing(&Self::triangle().model());
        Scene { figures: vec![Figure::new(model.into(), pose)], camera, size: [SIDE, SIDE] }.picture()
    }
}

/// The first row that is drawn on.
fn top(picture: &Picture) -> Option<usize> {
    picture.pixels.iter().position(|pixel| pixel[3] > 0).map(|index| index / SIDE)
}

/// The top of the plain triangle when its node is raised.
fn top_when_raised(by: f32) -> Option<usize> {
    let mut file = Gltf::triangle();
    file.set("/animations", json!([]));
    file.set("/nodes/0/translation", json!([0, by, 0]));
    top(&file.picture(0))
}

/// A change to the plain file, whether its triangle is still drawn, and words from what it then says it leaves out.
struct Case {
    change: fn(&mut Gltf),
    is_drawn: bool,
    omission: &'static str,
}

#[test]
fn nothing_that_does_not_matter_to_a_clip_keeps_it_from_being_imported() {
    let drawn = |omission, change| Case { change, is_drawn: true, omission };
    let undrawn = |omission, change| Case { change, is_drawn: false, omission };
    let cases = [
        drawn("", |file| file.push("/scenes", json!({ "name": "Empty" }))),
        drawn("", |file| file.set_attribute("NORMAL", &[[f32::NAN; 3]; 3])),
        drawn("", |file| file.set("/nodes/0/extras", json!("a note"))),
        drawn("", |file| file.set("/cameras", json!([{ "type": "fisheye" }]))),
        drawn("", |file| file.set("/scenes", json!([]))),
        drawn("Animation of materials", |file| {
            let pointer = json!({ "KHR_animation_pointer": { "pointer": "/materials/0/emissiveFactor" } });
            file.push(
                "/animations/0/channels",
                json!({ "sampler": 0, "target": { "path": "pointer", "extensions": pointer } }),
            );
        }),
        drawn("without its NORMAL attribute: it is compressed with EXT_meshopt", |file| file.compress(3)),
        drawn("Some motion is not shown: it is compressed", |file| file.compress(0)),
        drawn("A damaged material", |file| file.set_material(json!({ "alphaCutoff": "half" }))),
        drawn("other than PNG and JPEG", |file| {
            file.set("/textures", json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]));
            file.set_material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
        }),
        drawn("does not follow its skin", |file| file.set("/skins", json!([{ "joints": [7] }]))),
        drawn("do not form a tree", |file| file.set("/nodes/0/children", json!([7]))),
        drawn("What EXT_mesh_gpu_instancing adds", |file| {
            file.set("/extensionsRequired", json!(["EXT_mesh_gpu_instancing"]))
        }),
        undrawn("A mesh is not drawn: it is compressed with EXT_meshopt", |file| file.compress(2)),
        undrawn("A mesh is not drawn: it is compressed with KHR_draco", |file| {
            file.set("/accessors/2/bufferView", Value::Null);
            file.set(&format!("{PRIMITIVE}/extensions"), json!({ "KHR_draco_mesh_compression": {} }));
        }),
        undrawn("A mesh is not drawn: it needs mesh.bin", |file| {
            file.push("/buffers", json!({ "uri": "mesh.bin" }));
            file.set("/bufferViews/2/buffer", json!(1));
        }),
        undrawn("A mesh is not drawn: it is damaged", |file| file.set("/accessors/2/count", json!(900))),
        undrawn("Points and lines", |file| file.set(&format!("{PRIMITIVE}/mode"), json!(1))),
        undrawn("Its default scene has no mesh", |file| file.set("/scenes", json!([{}, { "nodes": [0] }]))),
    ];
    for (number, case) in cases.into_iter().enumerate() {
        let mut file = Gltf::triangle();

        (case.change)(&mut file);

        let omissions = file.model().omissions().join(" ");
        assert_eq!(file.import_lines(), [(Effect::Added, "Swing: 75f".to_owned())], "case {number}");
        assert_eq!(top(&file.picture(0)).is_some(), case.is_drawn, "case {number}");
        assert!(omissions.contains(case.omission), "case {number}: {omissions}");
        assert_eq!(omissions.is_empty(), case.omission.is_empty(), "case {number}: {omissions}");
    }
}

#[test]
fn a_clip_whose_length_cannot_be_known_is_skipped_and_not_guessed() {
    let mut file = Gltf::triangle();
    file.set("/accessors/0/max", Value::Null);
    file.set("/accessors/0/count", json!(900));

    assert_eq!(file.import_lines(), [(Effect::Skipped, "Swing: the times of its keys are damaged".to_owned())]);
}

#[test]
fn only_the_default_scene_is_drawn() {
    let mut file = Gltf::triangle();
    file.push("/nodes", json!({ "children": [2], "translation": [0, 0.25, 0] }));
    file.push("/nodes", json!({ "name": "Child", "mesh": 0 }));
    file.push("/scenes", json!({ "nodes": [1] }));
    assert_eq!(top(&file.picture(0)), top_when_raised(0.0));

    file.set("/scene", json!(1));

    assert_eq!(top(&file.picture(0)), top_when_raised(0.25));
    assert_eq!(Vec::from_iter(file.model().parts.iter().map(|part| part.name.as_str())), ["Child"]);
}

#[test]
fn alpha_is_ignored_cut_off_or_blended_as_the_material_says() {
    let cases = [("OPAQUE", 0.5, 255), ("MASK", 0.5, 0), ("MASK", 0.2, 255), ("BLEND", 0.5, 102)];
    for (mode, cutoff, opacity) in cases {
        let mut file = Gltf::triangle();
        let color = json!({ "baseColorFactor": [1, 1, 1, 0.4] });

        file.set_material(json!({ "alphaMode": mode, "alphaCutoff": cutoff, "pbrMetallicRoughness": color }));

        assert_eq!(file.picture(0).pixels.iter().map(|pixel| pixel[3]).max(), Some(opacity), "{mode} {cutoff}");
    }
}

#[test]
fn a_morph_target_is_drawn_at_its_default_weight_and_as_a_clip_weighs_it() {
    let mut file = Gltf::triangle();
    let lowers = file.add_accessor(&[[0.0, -0.5, 0.0]; 3]);
    let raises = file.add_accessor(&[[0.0, 0.25, 0.0]; 3]);
    file.set(&format!("{PRIMITIVE}/targets"), json!([{ "POSITION": lowers }, { "POSITION": raises }]));
    file.set("/meshes/0/weights", json!([0.5, 0]));
    assert_eq!(top(&file.picture(0)), top_when_raised(-0.25));

    let weights = file.add_accessor(&[[1.0], [0.0], [0.0], [1.0]]);
    file.set("/animations/0/samplers/0/output", weights.into());
    file.set("/animations/0/channels/0/target/path", json!("weights"));

    assert_eq!(top(&file.picture(0)), top_when_raised(-0.5));
    assert_eq!(top(&file.picture(1250)), top_when_raised(0.25));
}

#[test]
fn a_second_set_of_joints_pulls_as_the_first_does() {
    let mut file = Gltf::triangle();
    file.push("/nodes", json!({}));
    file.push("/nodes", json!({ "translation": [0, 0.5, 0] }));
    file.set("/skins", json!([{ "joints": [1, 2] }]));
    file.set("/nodes/0/skin", json!(0));

    for (set, joint) in [(0, 0.0), (1, 1.0)] {
        file.set_attribute(&format!("JOINTS_{set}"), &[[joint, 0.0, 0.0, 0.0]; 3]);
        file.set_attribute(&format!("WEIGHTS_{set}"), &[[0.5, 0.0, 0.0, 0.0]; 3]);
    }

    assert_eq!(top(&file.picture(0)), top_when_raised(0.25));
    assert_ne!(top_when_raised(0.25), top_when_raised(0.0));
}

#[test]
fn a_pointer_to_a_nodes_translation_moves_the_node() {
    let mut file = Gltf::triangle();
    let values = file.add_accessor(&[[0.0; 3], [0.0, 0.25, 0.0]]);
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/nodes/0/translation" } });

    file.set("/animations/0/samplers/0/output", values.into());
    file.set("/animations/0/channels/0/target", json!({ "path": "pointer", "extensions": pointer }));

    assert_eq!(top(&file.picture(1250)), top_when_raised(0.25));
}
