//! Reads a file of values back into a layer.

use rayon::prelude::*;

use super::error::{Fault, TableError};
use super::format::TableFile;
use super::solve::{Layer, Successors};

/// Adds the file's layer to `layers`, which holds all those with fewer men.
pub(super) fn unpack(file: &TableFile, layers: &mut Vec<Layer>) -> Result<(), TableError> {
    layers.push(Layer::new(file.identity.men).map_err(|error| file.error(Fault::Io(error)))?);
    let successors = Successors { capturing: file.identity.variant.rules().capturing, layers };
    let layer = successors.layer();
    (0..layer.index.block_count()).into_par_iter().try_for_each(|block| {
        let mut reader = file.block(block)?;
        for number in layer.index.block_chunks(block) {
            let chunk = layer.index.chunk(number);
            let stored = reader.read_values(&chunk, &file.identity.held(&layer.index, &chunk));
            layer.set(&chunk, &stored.max(successors.captures(&chunk)));
        }
        Ok(())
    })
}
