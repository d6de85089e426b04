//! Built-in files in a worker. They are left out of the module, and the host hands in each one when
//! the engine asks for it by its path under `src`.

use std::ops::Deref;
use std::sync::OnceLock;

#[link(wasm_import_module = "plyline")]
unsafe extern "C" {
    /// The file's length, and `copy_input` then has its bytes. -1 if the host has yet to fetch it.
    safe fn file(path: *const u8, length: usize) -> isize;
}

/// What a built-in file holds, once it has arrived.
pub(crate) struct BuiltIn<T> {
    path: &'static str,
    open: fn(Vec<u8>) -> Option<Box<T>>,
    content: OnceLock<Box<T>>,
}

pub(crate) type BuiltInBytes = BuiltIn<Vec<u8>>;

/// As in embedded.rs.
macro_rules! built_in_file {
    ($path:literal) => {
        $crate::platform::host::BuiltIn::new($path, |bytes| Some(Box::new(bytes)))
    };
    ($path:literal as $embed:path, $open:path) => {
        $crate::platform::host::BuiltIn::new($path, |bytes| $open(&bytes))
    };
}
pub(crate) use built_in_file;

pub(crate) fn arrived(file: &'static BuiltInBytes) -> Option<&'static [u8]> {
    file.content.get().map(|bytes| &bytes[..])
}

impl<T> BuiltIn<T> {
    pub(crate) const fn new(path: &'static str, open: fn(Vec<u8>) -> Option<Box<T>>) -> Self {
        let content = OnceLock::new();
        Self {
            path,
            open,
            content,
        }
    }
}

impl<T> Deref for BuiltIn<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        let content = self.content.get();
        content.expect("work begins only when the weights in its game's `Needs` have arrived")
    }
}

/// The built-in files that work on a position reads.
#[derive(Default)]
pub(crate) struct Needs {
    pub(crate) weights: Vec<&'static dyn Fetch>,
    /// Work is right without it, only slower.
    pub(crate) book: Option<&'static BuiltInBytes>,
}

pub(crate) trait Fetch {
    /// Takes the file in if the host has it. The error is its path.
    fn fetch(&self) -> Result<(), &'static str>;
}

impl<T> Fetch for BuiltIn<T> {
    fn fetch(&self) -> Result<(), &'static str> {
        if self.content.get().is_none() {
            let length = file(self.path.as_ptr(), self.path.len());
            let length = usize::try_from(length).or(Err(self.path))?;
            // SAFETY: the host has just said that it is handing in so many bytes.
            let content = (self.open)(unsafe { super::input(length) }).ok_or(self.path)?;
            self.content.get_or_init(|| content);
        }
        Ok(())
    }
}
