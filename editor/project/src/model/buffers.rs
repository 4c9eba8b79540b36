//! The numbers in a glTF file's buffers. The library's own readers panic on a damaged file.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root, buffer};

/// The most elements that one accessor may have.
const LONGEST: u64 = 10_000_000;

pub struct Buffers<'a> {
    pub root: &'a Root,
    pub data: Vec<Vec<u8>>,
}

pub fn valid<T: Copy>(checked: &Checked<T>) -> Option<T> {
    if let Checked::Valid(value) = checked { Some(*value) } else { None }
}

fn component(bytes: &[u8], kind: ComponentType, is_normalized: bool) -> Option<f32> {
    let (value, most) = match kind {
        ComponentType::F32 => return Some(f32::from_le_bytes(*bytes.first_chunk()?)).filter(|value| value.is_finite()),
        ComponentType::U32 => return Some(u32::from_le_bytes(*bytes.first_chunk()?) as f32),
        ComponentType::U16 => (f32::from(u16::from_le_bytes(*bytes.first_chunk()?)), 65535.0),
        ComponentType::I16 => (f32::from(i16::from_le_bytes(*bytes.first_chunk()?)), 32767.0),
        ComponentType::U8 => (f32::from(*bytes.first()?), 255.0),
        ComponentType::I8 => (f32::from(bytes.first()?.cast_signed()), 127.0),
    };
    Some(if is_normalized { (value / most).max(-1.0) } else { value })
}

impl Buffers<'_> {
    /// A view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<buffer::View>) -> Option<(&[u8], Option<usize>)> {
        let view = self.root.get(index)?;
        let bytes =
            self.data.get(view.buffer.value())?.get(view.byte_offset.map_or(0, |offset| offset.0 as usize)..)?;
        Some((bytes.get(..view.byte_length.0 as usize)?, view.byte_stride.map(|stride| stride.0)))
    }

    /// An accessor's elements, each cut or padded with ones to `N` numbers. None if the file is damaged.
    pub fn read<const N: usize>(&self, index: Index<Accessor>) -> Option<Vec<[f32; N]>> {
        let accessor = self.root.get(index).filter(|accessor| accessor.count.0 <= LONGEST)?;
        let (kind, width) = (valid(&accessor.component_type)?.0, valid(&accessor.type_)?.multiplicity());
        let element = |view, offset: u64, index: usize| {
            let (bytes, stride) = self.view(view)?;
            let bytes =
                bytes.get(offset as usize..)?.get(index.checked_mul(stride.unwrap_or(width * kind.size()))?..)?;
            let mut element = [1.0; N];
            for (index, slot) in element.iter_mut().enumerate().take(width) {
                *slot = component(bytes.get(index * kind.size()..)?, kind, accessor.normalized)?;
            }
            Some(element)
        };
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense = |index| accessor.buffer_view.map_or(Some([0.0; N]), |view| element(view, offset, index));
        let mut elements: Vec<_> = (0..accessor.count.0 as usize).map(dense).collect::<Option<_>>()?;
        if let Some(sparse) = &accessor.sparse {
            let kind = valid(&sparse.indices.component_type)?.0;
            let places = self.view(sparse.indices.buffer_view)?.0.get(sparse.indices.byte_offset.0 as usize..)?;
            for index in 0..sparse.count.0 as usize {
                let place = component(places.get(index * kind.size()..)?, kind, false)?;
                *elements.get_mut(place as usize)? =
                    element(sparse.values.buffer_view, sparse.values.byte_offset.0, index)?;
            }
        }
        Some(elements)
    }
}
