//! What the engine gets from its surroundings: an operating system, or the JavaScript that runs it
//! as WebAssembly.

#[cfg_attr(all(feature = "worker", target_family = "wasm"), path = "fetched.rs")]
mod embedded;
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
mod native;

pub(crate) use embedded::*;
pub(crate) use native::*;
