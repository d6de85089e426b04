//! What the engine gets from its surroundings: an operating system, or the JavaScript that runs it
//! as WebAssembly.

#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
mod native;

pub(crate) use native::*;
