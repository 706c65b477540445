//! One entry of a class path, a folder or a jar, as a set of named files.

mod jar_file;

use std::fs;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use jar_file::JarFile;

/// A jar entry that unpacks to more is refused. The largest real class files are a few megabytes.
const MAX_ENTRY: u64 = 256 << 20;

type Jar = ZipArchive<BufReader<JarFile>>;

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {source}", path.display())]
pub struct RootError {
    pub path: PathBuf,
    pub source: io::Error,
}

/// It may be shared between threads, which take turns at a jar.
pub struct Root {
    path: PathBuf,
    jar: Option<Mutex<Jar>>,
}

impl Root {
    /// A path that does not exist is an empty folder, as it is on a class path.
    pub fn open(path: &Path) -> Result<Self, RootError> {
        if !path.is_file() {
            return Ok(Self { path: path.into(), jar: None });
        }
        let jar = open_jar(path).map_err(|source| RootError { path: path.into(), source })?;
        Ok(Self { path: path.into(), jar: Some(Mutex::new(jar)) })
    }

    /// Opens a class path. As for the JVM, a file that is no jar holds no classes.
    pub fn open_all(paths: &[PathBuf]) -> Result<Vec<Self>, RootError> {
        let is_no_jar = |error: &RootError| error.source.kind() == io::ErrorKind::InvalidData;
        paths.iter().map(|path| Self::open(path)).filter(|root| !root.as_ref().is_err_and(is_no_jar)).collect()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_jar(&self) -> bool {
        self.jar.is_some()
    }

    /// Every file's name, with `/` between folders; sorted.
    pub fn names(&self) -> Result<Vec<String>, RootError> {
        let mut names = match &self.jar {
            Some(jar) => {
                let jar = jar.lock().unwrap_or_else(PoisonError::into_inner);
                jar.file_names().filter(|name| !name.ends_with('/')).map(String::from).collect()
            }
            None => self.names_in_folder()?,
        };
        names.sort_unstable();
        Ok(names)
    }

    fn names_in_folder(&self) -> Result<Vec<String>, RootError> {
        let mut names = Vec::new();
        for entry in walkdir::WalkDir::new(&self.path).follow_links(true) {
            match entry {
                Ok(file) if file.file_type().is_file() => {
                    let name = file.path().strip_prefix(&self.path).ok().and_then(Path::to_str);
                    names.extend(name.map(|name| name.replace('\\', "/")));
                }
                Ok(_) => {}
                // A link that leads nowhere, or in a circle, hides no file.
                Err(error) if error.io_error().is_none_or(|cause| cause.kind() == io::ErrorKind::NotFound) => {}
                Err(error) => {
                    return Err(RootError { path: error.path().unwrap_or(&self.path).into(), source: error.into() });
                }
            }
        }
        Ok(names)
    }

    /// The names of the files that hold a class.
    pub fn class_files(&self) -> Result<Vec<String>, RootError> {
        let mut names = self.names()?;
        names.retain(|name| class_in(name).is_some());
        Ok(names)
    }

    /// A file's length; `None` if there is no such file.
    pub fn length_of(&self, name: &str) -> Option<u64> {
        match &self.jar {
            Some(jar) => {
                let mut jar = jar.lock().unwrap_or_else(PoisonError::into_inner);
                let index = jar.index_for_name(name)?;
                jar.by_index_raw(index).ok().map(|entry| entry.size())
            }
            None => fs::metadata(self.path.join(name)).ok().map(|file| file.len()),
        }
    }

    /// A file's bytes; `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, RootError> {
        let bytes = match &self.jar {
            Some(jar) => unpack(&mut jar.lock().unwrap_or_else(PoisonError::into_inner), name),
            None => fs::read(self.path.join(name)),
        };
        match bytes {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(source) => Err(RootError { path: self.path.join(name), source }),
        }
    }
}

/// The binary name of the class in a file. A module's descriptor and a multi-release jar's variants count as resources.
pub fn class_in(file: &str) -> Option<String> {
    let stem = file.strip_suffix(".class").filter(|stem| !stem.starts_with("META-INF/") && *stem != "module-info")?;
    Some(stem.replace('/', "."))
}

/// The binary names of all classes under these folders and jars, sorted.
pub fn class_names(roots: &[PathBuf]) -> Result<Vec<String>, RootError> {
    let mut names = Vec::new();
    for root in roots {
        names.extend(Root::open(root)?.names()?.iter().filter_map(|file| class_in(file)));
    }
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

fn open_jar(path: &Path) -> io::Result<Jar> {
    Ok(ZipArchive::new(BufReader::new(JarFile::open(path)?))?)
}

fn unpack(jar: &mut Jar, name: &str) -> io::Result<Vec<u8>> {
    let entry = jar.by_name(name).map_err(<io::Error as From<ZipError>>::from)?;
    let mut bytes = Vec::with_capacity(entry.size().min(1 << 20) as usize);
    // The size that an entry declares may be a lie.
    if entry.size() > MAX_ENTRY || entry.take(MAX_ENTRY + 1).read_to_end(&mut bytes)? as u64 > MAX_ENTRY {
        return Err(io::Error::other(format!("it unpacks to more than {} MiB", MAX_ENTRY >> 20)));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const FILES: [&str; 4] = ["META-INF/versions/11/a/B.class", "a/B.class", "a/notes.txt", "module-info.class"];

    #[test]
    fn a_jar_and_a_folder_give_the_same_answers() {
        let temporary = tempfile::tempdir().unwrap();
        let (folder, jar) = (temporary.path().join("classes"), temporary.path().join("classes.jar"));
        let mut writer = zip::ZipWriter::new(fs::File::create(&jar).unwrap());
        for name in FILES {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), name).unwrap();
            writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            writer.write_all(name.as_bytes()).unwrap();
        }
        writer.finish().unwrap();
        for root in Root::open_all(&[folder, jar]).unwrap() {
            assert_eq!(root.names().unwrap(), FILES);
            assert_eq!(root.class_files().unwrap(), ["a/B.class"]);
            assert_eq!(root.read("a/B.class").unwrap().unwrap(), b"a/B.class");
            assert_eq!(root.read("a/B.class/C").unwrap(), None);
        }
    }

    #[test]
    fn a_class_path_may_name_what_is_missing_or_no_jar() {
        let temporary = tempfile::tempdir().unwrap();
        let paths = ["missing", "pom.xml"].map(|name| temporary.path().join(name));
        fs::write(&paths[1], "<project/>").unwrap();
        let roots = Root::open_all(&paths).unwrap();
        assert_eq!(roots.iter().map(|root| root.names().unwrap().len()).collect::<Vec<_>>(), [0]);
    }
}
