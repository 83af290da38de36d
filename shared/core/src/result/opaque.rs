//! Writes a field as one string of base64. What a run hands on holds its models' replies as they were
//! before the gate, and no reader of a result may take those for part of it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn serialize<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    let json = serde_json::to_vec(value).map_err(S::Error::custom)?;
    serializer.serialize_str(&BASE64_STANDARD.encode(json))
}

/// What cannot be read is only not reused, and leaves the rest of the result readable.
pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    let given = serde_json::Value::deserialize(deserializer)?;
    let json = given
        .as_str()
        .and_then(|text| BASE64_STANDARD.decode(text).ok());
    Ok(json
        .and_then(|json| serde_json::from_slice(&json).ok())
        .unwrap_or_default())
}
