//! Saves that are open, and where two of them differ.

use std::sync::{Arc, OnceLock};

use throng::{SaveContents, SaveDifference};

pub(crate) const MOST_DIFFERENCES: usize = 1000;

pub(crate) struct Save {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl Save {
    pub(crate) fn new(name: &str, bytes: Vec<u8>) -> Arc<Self> {
        Arc::new(Self { name: name.to_owned(), bytes })
    }

    /// Takes it apart, which a save that is only played never needs.
    pub(crate) fn read(&self) -> Result<SaveContents, String> {
        SaveContents::read(&self.bytes[..]).map_err(|error| format!("{}: {error}", self.name))
    }
}

pub(crate) struct Comparison {
    pub(crate) saves: [Arc<Save>; 2],
    differences: Arc<OnceLock<Result<Vec<SaveDifference>, String>>>,
}

impl Comparison {
    /// It runs on a thread of its own, where there are threads.
    pub(crate) fn start(saves: [Arc<Save>; 2]) -> Self {
        let (differences, [first, second]) = (Arc::new(OnceLock::new()), saves.clone());
        let result = differences.clone();
        let compare = move || _ = result.set(differences_of(&first, &second));
        if cfg!(target_family = "wasm") {
            compare();
        } else {
            std::thread::spawn(compare);
        }
        Self { saves, differences }
    }

    /// The first [`MOST_DIFFERENCES`]; `None` until they are known.
    pub(crate) fn differences(&self) -> Option<&Result<Vec<SaveDifference>, String>> {
        self.differences.get()
    }
}

fn differences_of(first: &Save, second: &Save) -> Result<Vec<SaveDifference>, String> {
    let (first, second) = (first.read()?, second.read()?);
    let all = first.differences(&second).map_err(|it| it.to_string())?;
    Ok(all.take(MOST_DIFFERENCES).collect())
}
