//! Keeps the driver's compiled pipelines between runs. Any failure here only means compiling again.

use super::device::Link;
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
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
    let file = std::fs::read(path).ok()?;
    let (sum, data) = file.split_first_chunk()?;
    (*sum == checksum(data)).then(|| data.to_vec())
}

fn save(path: &Path, data: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    // Writers that meet here may leave a mixture, which the checksum refuses.
    let draft = path.with_extension("draft");
    let mut file = std::fs::File::create(&draft)?;
    file.write_all(&checksum(data))?;
    file.write_all(data)?;
    std::fs::rename(draft, path)
}

impl DiskCache {
    pub fn open(link: &Link) -> Option<DiskCache> {
        if !link.device.features().contains(wgpu::Features::PIPELINE_CACHE) {
            return None;
        }
        let chosen =
            std::env::var_os("BRCC_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("brcc-rs")))?;
        let path = root.join("pipelines").join(wgpu::util::pipeline_cache_key(&link.info)?);
        let data = load(&path);
        let descriptor =
            wgpu::PipelineCacheDescriptor { label: None, data: data.as_deref(), fallback: true };
        // SAFETY: the data came from `get_data`: it lies in the user's own cache, and its checksum holds.
        // wgpu checks that it is from this driver.
        let cache = unsafe { link.device.create_pipeline_cache(&descriptor) };
        Some(DiskCache { cache, path, checksum: checksum(&data.unwrap_or_default()) })
    }

    pub fn save(&mut self) {
        let Some(data) = self.cache.get_data() else { return };
        if std::mem::replace(&mut self.checksum, checksum(&data)) != self.checksum {
            let _ = if data.len() <= MOST_BYTES {
                save(&self.path, &data)
            } else {
                std::fs::remove_file(&self.path)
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
