//! Just enough of a GLB writer.

use serde_json::{Value, json};

pub struct Glb {
    pub json: Value,
    data: Vec<u8>,
}

impl Glb {
    pub fn new(json: Value) -> Self {
        Self { json, data: Vec::new() }
    }

    /// Adds to one of the file's lists, and returns the place.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array_mut().map(std::mem::take).unwrap_or_default();
        items.push(item);
        let place = items.len() - 1;
        self.json[list] = items.into();
        place
    }

    fn accessor(&mut self, mut accessor: Value, bytes: Vec<u8>) -> usize {
        accessor["bufferView"] = self
            .push("bufferViews", json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() }))
            .into();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let mut accessor = json!({ "componentType": 5126, "type": kind, "count": elements.len() });
        // Positions and times must state their bounds.
        for (bound, of) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)].into_iter().filter(|_| N <= 3)
        {
            accessor[bound] = (0..N).map(|axis| elements.iter().map(|element| element[axis]).reduce(of)).collect();
        }
        self.accessor(accessor, elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect())
    }

    pub fn shorts<const N: usize>(&mut self, elements: &[[u16; N]]) -> usize {
        let accessor =
            json!({ "componentType": 5123, "type": if N == 1 { "SCALAR" } else { "VEC4" }, "count": elements.len() });
        self.accessor(accessor, elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, gltf::Error> {
        self.push("buffers", json!({ "byteLength": self.data.len() }));
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: self.json.to_string().into_bytes().into(), bin: Some(self.data.into()) }.to_vec()
    }
}
