//! The numbers in a glTF file's buffers. The library's own readers panic on a damaged file.

use gltf::json::Accessor;
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;

use super::file::{GltfFile, ReadError, compression, valid};

/// The most elements that one accessor may have.
const LONGEST: u64 = 10_000_000;

/// The bytes of a buffer view.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub bytes: &'a [u8],
    /// From the start of one element to the next, unless they are packed.
    stride: Option<usize>,
}

/// How an accessor's elements are stored.
#[derive(Clone, Copy)]
struct Layout {
    kind: ComponentType,
    /// The number of components in an element.
    width: usize,
    is_normalized: bool,
}

impl Layout {
    fn of(accessor: &Accessor) -> Option<Self> {
        Some(Self {
            kind: valid(&accessor.component_type)?.0,
            width: valid(&accessor.type_)?.multiplicity(),
            is_normalized: accessor.normalized,
        })
    }

    fn component(self, bytes: &[u8]) -> Option<f32> {
        let (value, most) = match self.kind {
            ComponentType::F32 => return Some(f32::from_le_bytes(*bytes.first_chunk()?)),
            ComponentType::U32 => return Some(u32::from_le_bytes(*bytes.first_chunk()?) as f32),
            ComponentType::U16 => (f32::from(u16::from_le_bytes(*bytes.first_chunk()?)), 65535.0),
            ComponentType::I16 => (f32::from(i16::from_le_bytes(*bytes.first_chunk()?)), 32767.0),
            ComponentType::U8 => (f32::from(*bytes.first()?), 255.0),
            ComponentType::I8 => (f32::from(bytes.first()?.cast_signed()), 127.0),
        };
        Some(if self.is_normalized { (value / most).max(-1.0) } else { value })
    }

    /// One of the elements that start `offset` bytes into a view.
    fn element<const N: usize>(self, view: View<'_>, offset: u64, index: usize) -> Option<[f32; N]> {
        let stride = view.stride.unwrap_or(self.width * self.kind.size());
        let bytes = view.bytes.get(offset as usize..)?.get(index.checked_mul(stride)?..)?;
        let mut element = [1.0; N];
        for (index, slot) in element.iter_mut().enumerate().take(self.width) {
            *slot = self.component(bytes.get(index * self.kind.size()..)?)?;
        }
        Some(element)
    }
}

impl GltfFile {
    /// A compressed view can be read only where the file also holds it uncompressed.
    pub fn view(&self, index: usize) -> Result<View<'_>, ReadError> {
        let view = self.views.get(index).and_then(Option::as_ref).ok_or(ReadError::Damaged)?;
        let buffer = self.buffers.get(view.buffer.value()).ok_or(ReadError::Damaged)?.as_ref();
        let buffer = buffer.map_err(|error| compression(&self.json["bufferViews"][index]).unwrap_or(error.clone()))?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..view.byte_length.0 as usize));
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok(View { bytes: bytes.ok_or(ReadError::Damaged)?, stride })
    }

    pub fn accessor(&self, index: usize) -> Result<&Accessor, ReadError> {
        self.accessors.get(index).and_then(Option::as_ref).ok_or(ReadError::Damaged)
    }

    /// An accessor's elements, each cut or padded with ones to `N` numbers. They need not be finite.
    pub fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>, ReadError> {
        let accessor = self.accessor(index)?;
        let layout = Layout::of(accessor).filter(|_| accessor.count.0 <= LONGEST).ok_or(ReadError::Damaged)?;
        let count = accessor.count.0 as usize;
        let mut elements = match accessor.buffer_view {
            None => vec![[0.0; N]; count],
            Some(view) => {
                let view = self.view(view.value())?;
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                let elements = (0..count).map(|index| layout.element(view, offset, index));
                elements.collect::<Option<_>>().ok_or(ReadError::Damaged)?
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let indices = self.view(sparse.indices.buffer_view.value())?;
            let values = self.view(sparse.values.buffer_view.value())?;
            replace_sparse(&mut elements, sparse, layout, indices, values).ok_or(ReadError::Damaged)?;
        }
        Ok(elements)
    }
}

/// Puts a sparse accessor's values in place of the elements that its indices name.
fn replace_sparse<const N: usize>(
    elements: &mut [[f32; N]],
    sparse: &Sparse,
    layout: Layout,
    indices: View<'_>,
    values: View<'_>,
) -> Option<()> {
    let index_layout = Layout { kind: valid(&sparse.indices.component_type)?.0, width: 1, is_normalized: false };
    for number in 0..sparse.count.0 as usize {
        let [index] = index_layout.element(indices, sparse.indices.byte_offset.0, number)?;
        *elements.get_mut(index as usize)? = layout.element(values, sparse.values.byte_offset.0, number)?;
    }
    Some(())
}
