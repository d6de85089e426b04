//! What every fitted model is made of: integer layers, the weights file, and the means to train.

#[cfg(feature = "train")]
pub(crate) mod adam;
#[cfg(feature = "train")]
pub(crate) mod float;
pub(crate) mod layers;
pub(crate) mod weights;
