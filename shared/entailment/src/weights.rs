//! Reads rows of tensors from a safetensors file. Half of it is word embeddings, of which a pair
//! needs a few, so it is never read whole.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use positioned_io::ReadAt;
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::ModelError;
use crate::files::WEIGHTS;

const LONGEST_HEADER: u64 = 10_000_000;

pub(crate) struct Weights {
    file: File,
    tensors: Metadata,
    data_start: u64,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self, ModelError> {
        Self::with_header(path).map_err(|e| ModelError::unreadable(WEIGHTS, e))
    }

    /// The whole of a tensor, which must have this shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, ModelError> {
        if self.tensors.info(name).is_none_or(|t| t.shape != shape) {
            return Err(lacking(name));
        }
        self.values(name, 0..shape.iter().product())
    }

    pub fn values(&self, name: &str, wanted: Range<usize>) -> Result<Vec<f32>, ModelError> {
        let tensor = self.tensors.info(name).ok_or_else(|| lacking(name))?;
        let ((start, end), size) = (tensor.data_offsets, tensor.dtype.bitsize() / 8);
        if start + wanted.end * size > end {
            return Err(lacking(name));
        }
        let mut bytes = vec![0; wanted.len() * size];
        let offset = self.data_start + (start + wanted.start * size) as u64;
        let read = self.file.read_exact_at(offset, &mut bytes);
        read.map_err(|e| ModelError::unreadable(WEIGHTS, e))?;
        match tensor.dtype {
            Dtype::F32 => Ok(each(&bytes, f32::from_le_bytes)),
            Dtype::F16 => Ok(each(&bytes, f16::from_le_bytes).to_f32_vec()),
            Dtype::BF16 => Ok(each(&bytes, bf16::from_le_bytes).to_f32_vec()),
            _ => Err(ModelError::Unsupported("its weights are not floats")),
        }
    }

    fn with_header(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length).min(LONGEST_HEADER);
        let mut header = Vec::new();
        file.by_ref().take(length).read_to_end(&mut header)?;
        let tensors: Metadata = serde_json::from_slice(&header)?;
        let data_start = 8 + length;
        if file.metadata()?.len() != data_start + tensors.data_len() as u64 {
            return Err(io::Error::other("it is not as long as its header says"));
        }
        Ok(Self {
            file,
            tensors,
            data_start,
        })
    }
}

fn each<const N: usize, T>(bytes: &[u8], number: impl Fn([u8; N]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().map(|b| number(*b)).collect()
}

fn lacking(name: &str) -> ModelError {
    let cause = format!("it has no {name} of the size that the other files give");
    ModelError::unreadable(WEIGHTS, cause)
}
