//! Keeps the driver's compiled pipelines between runs. Any failure here only means compiling again.

use super::device::Connection;
use crate::platform::files;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

/// A cache that outgrows this starts again.
const MOST_BYTES: usize = 32 << 20;

pub(super) struct DiskCache {
    pub cache: wgpu::PipelineCache,
    path: PathBuf,
    /// Of what the file held.
    checksum: [u8; 8],
}

fn checksum(data: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    hasher.write(env!("CARGO_PKG_VERSION").as_bytes());
    hasher.write(data);
    hasher.finish().to_le_bytes()
}

/// The data of a file that is whole and from this version.
fn load(path: &Path) -> Option<Vec<u8>> {
    let file = files::read(path).ok()?;
    let (sum, data) = file.split_first_chunk()?;
    (*sum == checksum(data)).then(|| data.to_vec())
}

/// Writers that meet here may leave a mixture, which the checksum refuses.
fn save(path: &Path, data: &[u8]) -> std::io::Result<()> {
    files::replace(path, &[&checksum(data), data])
}

impl DiskCache {
    pub fn open(connection: &Connection) -> Option<DiskCache> {
        if !connection.device.features().contains(wgpu::Features::PIPELINE_CACHE) {
            return None;
        }
        let root = files::cache_folder()?;
        let path = root.join("pipelines").join(wgpu::util::pipeline_cache_key(&connection.info)?);
        let data = load(&path);
        let descriptor =
            wgpu::PipelineCacheDescriptor { label: None, data: data.as_deref(), fallback: true };
        // SAFETY: the data came from `get_data`: it lies in the user's own cache, and its checksum holds.
        // wgpu checks that it is from this driver.
        let cache = unsafe { connection.device.create_pipeline_cache(&descriptor) };
        Some(DiskCache { cache, path, checksum: checksum(&data.unwrap_or_default()) })
    }

    pub fn save(&mut self) {
        let Some(data) = self.cache.get_data() else { return };
        if std::mem::replace(&mut self.checksum, checksum(&data)) != self.checksum {
            let _ = if data.len() <= MOST_BYTES {
                save(&self.path, &data)
            } else {
                files::remove_file(&self.path)
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_cut_file_is_not_loaded() {
        let folder = std::env::temp_dir().join(format!("brook-pipelines-{}", std::process::id()));
        let path = folder.join("adapter");
        save(&path, b"compiled pipelines").unwrap();
        assert_eq!(load(&path).as_deref(), Some(&b"compiled pipelines"[..]));

        let mut file = std::fs::read(&path).unwrap();
        for length in [0, 5, file.len() - 1] {
            std::fs::write(&path, &file[..length]).unwrap();
            assert_eq!(load(&path), None);
        }
        file[12] ^= 1;
        std::fs::write(&path, file).unwrap();
        assert_eq!(load(&path), None);
        std::fs::remove_dir_all(folder).unwrap();
    }
}
