//! A part of a stored program that is decoded when it is first read. Compiled code reads no rule's body.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

#[derive(Clone, Debug)]
pub struct Deferred<T> {
    bytes: Box<[u8]>,
    items: OnceLock<Vec<T>>,
}

impl<T> From<Vec<T>> for Deferred<T> {
    fn from(items: Vec<T>) -> Self {
        Deferred { bytes: Box::default(), items: items.into() }
    }
}

impl<T: DeserializeOwned> Deref for Deferred<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        self.items.get_or_init(|| postcard::from_bytes(&self.bytes).expect("the build script wrote these bytes"))
    }
}

impl<T: DeserializeOwned> DerefMut for Deferred<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        let _: &Vec<T> = self;
        self.items.get_mut().expect("it has just been decoded")
    }
}

impl<'a, T: DeserializeOwned> IntoIterator for &'a Deferred<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Serialize + DeserializeOwned> Serialize for Deferred<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&postcard::to_stdvec(&**self).map_err(ser::Error::custom)?)
    }
}

impl<'de, T> Deserialize<'de> for Deferred<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Deferred { bytes: <&[u8]>::deserialize(deserializer)?.into(), items: OnceLock::new() })
    }
}
