//! An exported bundle as an asset.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use combowright_runtime::Library;
use combowright_runtime::assets::{Bundle, BundleError};

/// An exported `bundle.json`, compiled. With Bevy's `file_watcher` feature, each new export replaces it.
///
/// A file that cannot be read is logged with its cause, and the last good one stays.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct CombatBundle {
    library: Arc<Library>,
    pub(crate) hash: u64,
}

impl CombatBundle {
    /// Compiles the text of a bundle, for a game that does not load it from a file.
    pub fn from_json(text: &str) -> Result<Self, BundleError> {
        let library = Arc::new(Library::new(&Bundle::from_json(text)?));
        Ok(Self { hash: library.content_hash(), library })
    }

    /// Its assets, with their engine paths and custom data.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }
}

/// It claims no extension, so the game's other JSON files keep their loaders. Bevy finds it by the asset's type.
#[derive(TypePath)]
pub(crate) struct Loader;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error(transparent)]
    Read(#[from] std::io::Error),
    #[error("it is not UTF-8: {0}")]
    Encoding(#[from] std::str::Utf8Error),
    #[error(transparent)]
    Bundle(#[from] BundleError),
}

impl AssetLoader for Loader {
    type Asset = CombatBundle;
    type Settings = ();
    type Error = LoadError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<CombatBundle, LoadError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(CombatBundle::from_json(str::from_utf8(&bytes)?.trim_start_matches('\u{feff}'))?)
    }
}
