//! What every fitted model is made of: integer layers and the weights file.

pub(crate) mod layers;
pub(crate) mod weights;
