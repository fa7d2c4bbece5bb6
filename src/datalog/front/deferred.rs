//! A part of a stored program that is decoded when it is first read. Compiled code reads few names, and no rule's body.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

#[derive(Clone, Debug)]
pub struct Deferred<T> {
    bytes: &'static [u8],
    decoded: OnceLock<Box<T>>,
}

impl<T> From<T> for Deferred<T> {
    fn from(part: T) -> Self {
        Deferred { bytes: &[], decoded: Box::new(part).into() }
    }
}

impl<T: Default> Default for Deferred<T> {
    fn default() -> Self {
        T::default().into()
    }
}

impl<T: DeserializeOwned> Deref for Deferred<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.decoded.get_or_init(|| postcard::from_bytes(self.bytes).expect("the build script wrote these bytes"))
    }
}

impl<T: DeserializeOwned> DerefMut for Deferred<T> {
    fn deref_mut(&mut self) -> &mut T {
        let _: &T = self;
        self.decoded.get_mut().expect("it has just been decoded")
    }
}

impl<'a, T: DeserializeOwned> IntoIterator for &'a Deferred<Vec<T>> {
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

impl<T> Deserialize<'static> for Deferred<T> {
    fn deserialize<D: Deserializer<'static>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Deferred { bytes: Deserialize::deserialize(deserializer)?, decoded: OnceLock::new() })
    }
}
