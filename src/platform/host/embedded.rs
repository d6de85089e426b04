//! Built-in files as part of the program. In a worker, fetched.rs takes this one's place.

/// What a built-in file holds.
pub(crate) type BuiltIn<T> = T;
pub(crate) type BuiltInBytes = &'static [u8];

/// The value of a `static` for the file at this path under `src`: its bytes, or with `as`, what
/// `$embed` makes of them while compiling. A worker uses `$open` for that, when the file arrives.
macro_rules! built_in_file {
    ($path:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", $path))
    };
    ($path:literal as $embed:path, $open:path) => {
        $embed($crate::platform::host::built_in_file!($path))
    };
}
pub(crate) use built_in_file;

/// Here a file is there from the start.
pub(crate) fn arrived(file: &'static BuiltInBytes) -> Option<&'static [u8]> {
    Some(file)
}
