//! The one format of weights: a line that names the version and the model, padded with blanks to
//! 64 bytes, and then the model's numbers as they lie in memory.

use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;

pub(crate) use crate::platform::host::BuiltIn;

const VERSION: &str = "plyline weights 1 ";
const HEADER_BYTES: usize = 64;

const _: () = assert!(cfg!(target_endian = "little"), "weights are little-endian");

/// Numbers that are stored together.
pub(crate) trait Model: Pod {
    /// It changes whenever the numbers change their meaning.
    const NAME: &str;
}

const fn header<M: Model>() -> [u8; HEADER_BYTES] {
    let mut header = [b' '; HEADER_BYTES];
    let (version, rest) = header.split_at_mut(VERSION.len());
    version.copy_from_slice(VERSION.as_bytes());
    let (name, _) = rest.split_at_mut(M::NAME.len());
    name.copy_from_slice(M::NAME.as_bytes());
    header[HEADER_BYTES - 1] = b'\n';
    header
}

const fn is_file_of<M: Model>(file: &[u8]) -> bool {
    let (header, mut same) = (header::<M>(), 0);
    while same < HEADER_BYTES && same < file.len() && file[same] == header[same] {
        same += 1;
    }
    same == HEADER_BYTES && file.len() == HEADER_BYTES + size_of::<M>()
}

/// The value of a `static` of type [`BuiltIn`], for the weights at this path under `src`. The
/// game's `Expert::needs` must list it.
macro_rules! built_in {
    ($path:literal) => {
        $crate::platform::host::built_in_file!(
            $path as $crate::learn::weights::embed,
            $crate::learn::weights::decode
        )
    };
}
pub(crate) use built_in;

/// It runs while compiling, so that the wrong file fails the build. To change a model's layout,
/// empty its file: that builds as zeros, which fail the tests until the model is fitted.
#[cfg(not(all(feature = "worker", target_family = "wasm")))]
pub(crate) const fn embed<M: Model>(file: &[u8]) -> M {
    if file.is_empty() {
        // SAFETY: zeros are a valid `Pod`.
        return unsafe { std::mem::zeroed() };
    }
    assert!(is_file_of::<M>(file), "these are not this model's weights");
    // SAFETY: an `M` fits after the header, and any bytes are a valid `Pod`.
    unsafe { file.as_ptr().add(HEADER_BYTES).cast::<M>().read_unaligned() }
}

#[cfg(feature = "train")]
pub(crate) fn encode<M: Model>(model: &M) -> Vec<u8> {
    [&header::<M>(), bytemuck::bytes_of(model)].concat()
}

#[cfg(any(feature = "train", all(feature = "worker", target_family = "wasm")))]
pub(crate) fn decode<M: Model>(file: &[u8]) -> Option<Box<M>> {
    is_file_of::<M>(file).then(|| {
        let mut model = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut(&mut *model).copy_from_slice(&file[HEADER_BYTES..]);
        model
    })
}

/// A model in use.
#[derive(Clone)]
pub(crate) enum Weights<M: 'static> {
    BuiltIn(&'static BuiltIn<M>),
    #[cfg_attr(not(feature = "train"), expect(dead_code))]
    InTraining(Arc<M>),
}

impl<M> Deref for Weights<M> {
    type Target = M;

    #[inline(always)]
    fn deref(&self) -> &M {
        match self {
            Self::BuiltIn(model) => model,
            Self::InTraining(model) => model,
        }
    }
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;

    impl Model for [i16; 2] {
        const NAME: &str = "pair";
    }

    impl Model for [u8; 4] {
        const NAME: &str = "bytes";
    }

    #[test]
    fn a_file_opens_only_whole_and_as_its_own_model() {
        let file = encode(&[1_i16, -2]);
        assert!(
            file.starts_with(b"plyline weights 1 pair ") && file.ends_with(b"\n\x01\0\xfe\xff")
        );
        assert_eq!(decode::<[i16; 2]>(&file).as_deref(), Some(&[1, -2]));
        assert_eq!(embed::<[i16; 2]>(&file), [1, -2]);
        assert!(decode::<[u8; 4]>(&file).is_none());
        for length in 0..file.len() {
            assert!(decode::<[i16; 2]>(&file[..length]).is_none());
        }
        assert!(std::panic::catch_unwind(|| embed::<[u8; 4]>(&file)).is_err());
    }
}
